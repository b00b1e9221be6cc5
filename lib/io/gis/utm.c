/* The Universal Transverse Mercator projection, by Krüger's series to the fourth order. */
#include "io/gis/crs.h"
#include "io/report.h"

#include <math.h>

/* A zone's code is one of these and its number. */
enum {
    WGS84_NORTH = 32600,
    WGS84_SOUTH = 32700,
    ETRS89 = 25800
};

int ssio_utm_epsg(double longitude_deg, double latitude_deg)
{
    const double from_date_line_deg = fmin(fmax(remainder(longitude_deg, 360) + 180, 0), 359);
    return (latitude_deg < 0 ? WGS84_SOUTH : WGS84_NORTH) + (int)(from_date_line_deg / 6) + 1;
}

bool ssio_is_utm(int epsg)
{
    const int zone = epsg % 100, family = epsg - zone;
    if (family == ETRS89)
        return zone >= 28 && zone <= 37;
    return (family == WGS84_NORTH || family == WGS84_SOUTH) && zone >= 1 && zone <= 60;
}

void ssio_project_to_utm(int epsg, double xy[2])
{
    const double radius_m = 6378137, flattening = 1 / 298.257223563, central_scale = 0.9996;
    const double n = flattening / (2 - flattening), n2 = n * n, n3 = n2 * n, n4 = n2 * n2;
    const double terms[] = {n / 2 - 2 * n2 / 3 + 5 * n3 / 16 + 41 * n4 / 180,
                            13 * n2 / 48 - 3 * n3 / 5 + 557 * n4 / 1440,
                            61 * n3 / 240 - 103 * n4 / 140, 49561 * n4 / 161280};
    const int zone = epsg % 100;
    const double longitude = (xy[0] - (6 * zone - 183)) * SS_RADIANS_PER_DEGREE;
    const double sine = sin(xy[1] * SS_RADIANS_PER_DEGREE), eccentricity = 2 * sqrt(n) / (1 + n);
    const double conformal = sinh(atanh(sine) - eccentricity * atanh(eccentricity * sine));
    const double along = atan2(conformal, cos(longitude));
    const double across = atanh(sin(longitude) / hypot(1, conformal));
    double east = across, north = along;
    for (size_t i = 0; i < SS_COUNT(terms); i++) {
        const double order = 2 * ((double)i + 1);
        east += terms[i] * cos(order * along) * sinh(order * across);
        north += terms[i] * sin(order * along) * cosh(order * across);
    }
    const double scale_m = central_scale * radius_m / (1 + n) * (1 + n2 / 4 + n4 / 64);
    xy[0] = 500e3 + scale_m * east;
    xy[1] = (epsg - zone == WGS84_SOUTH ? 10e6 : 0) + scale_m * north;
}
