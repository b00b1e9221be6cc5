#include "faults/owned.h"

#include "core/basics.h"
#include "faults/scenario.h"

static struct {
    void *object;
    void (*destroy)(void *);
} owned[8];
static size_t owned_count;

void round_own(void *object, void (*destroy)(void *))
{
    assert_true(owned_count < SS_COUNT(owned));
    owned[owned_count].object = object;
    owned[owned_count++].destroy = destroy;
}

void destroy_owned(void)
{
    for (; owned_count > 0; owned_count--)
        owned[owned_count - 1].destroy(owned[owned_count - 1].object);
}
