"""Works the plug-in's real widgets, inside KLayout."""

import os
import time

import pya

main_window = pya.MainWindow.instance()


def stop_at_an_error_box():
    """KLayout has printed the exception, and would wait for a click."""
    box = pya.QApplication.activeModalWidget()
    if box and not box.inherits("QFileDialog"):
        print("KLayout shows a message box", flush=True)
        os._exit(1)


watch = pya.QTimer()
watch.timeout = stop_at_an_error_box
watch.start(500)


def open_dialog():
    # KLayout puts macros into its menus once it is idle.
    pya.Application.instance().process_events()
    menu = main_window.menu()
    actions = (menu.action(item) for item in menu.items("tools_menu"))
    next(action for action in actions if "surfsim" in action.title).trigger()


def dialog():
    from surfsim_klayout.dialog import the_dialog

    return the_dialog()


def widget(name):
    return dialog().window.findChild(name)


def notes():
    return widget("notes").toPlainText()


def wait_until(condition):
    while not condition():
        assert dialog().worker or dialog().leaving, f"no worker is left to wait for: {notes()}"
        pya.Application.instance().process_events()
        time.sleep(0.02)


def start(**entries):
    dialog().follow_layout()
    dialog().form.write(entries)
    widget("etch").click()


def etch(**entries):
    start(**entries)
    wait_until(lambda: widget("etch").enabled)
    return notes()


def wait_for_picture():
    def is_current():
        wanted = dialog().picture.wanted(dialog().drawn.path) if dialog().drawn else None
        return wanted and wanted == dialog().drawn and not widget("cancel").enabled

    wait_until(is_current)
    return widget("picture").pixmap.toImage()


def show_layout(dbu=0.001, editable=True):
    """Returns the view, the layout and its top cell."""
    view = main_window.view(main_window.create_view())
    layout = pya.Layout(editable, main_window.manager())
    layout.dbu = dbu
    top = layout.create_cell("TOP")
    cellview = view.cellview(view.show_layout(layout, False))
    cellview.cell = top
    return view, cellview.layout(), cellview.cell
