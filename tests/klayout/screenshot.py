"""Makes docs/klayout.png. From the top folder:

SURFSIM_LIBRARY_PATH=build/lib tests/klayout/in_klayout.sh tests/klayout/screenshot.py
"""

import sys
from pathlib import Path

import pya

sys.path.insert(0, str(Path(__file__).resolve().parent))
from driver import dialog, etch, main_window, open_dialog, wait_for_picture  # noqa: E402

for panel in ("hierarchy-panel", "libraries-view", "layer-toolbox", "toolbar"):
    pya.Application.instance().set_config(f"show-{panel}", "false")
main_window.show()
main_window.load_layout("examples/cantilever.gds", 1)
view = main_window.current_view()
view.max_hier()
mask = next(view.each_layer())
mask.frame_color = mask.fill_color = 0x404040
mask.dither_pattern = 1
open_dialog()
print(etch(resolution="2", temperature="80", concentration="30", time="40", thickness="200"))
wait_for_picture()
main_window.findChild("lp_dock_widget").setMinimumWidth(215)
main_window.resize(800, dialog().window.height)
pya.Application.instance().process_events()
view.zoom_box(pya.DBox(-100, -100, 500, 700))
view.get_screenshot()  # waits for the drawing

# Without a display, the windows are grabbed one at a time.
desk = pya.QDialog()
desk.styleSheet = "background: slategray"
row = pya.QHBoxLayout(desk)
for window in (main_window, dialog().window):
    label = pya.QLabel(desk)
    label.setPixmap(window.grab())
    row.addWidget(label)
desk.grab().save("docs/klayout.png")
dialog().window.reject()
