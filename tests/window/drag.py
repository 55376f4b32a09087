"""Opens a small window from which the given path can be dragged, as from a file manager."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk

path, x, y = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
icon = Gtk.Button(label=path.name)
icon.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
icon.drag_source_add_uri_targets()
icon.connect("drag-data-get", lambda _icon, _context, data, _info, _time: data.set_uris([path.as_uri()]))

window = Gtk.Window(default_width=200, default_height=100)
window.add(icon)
window.move(x, y)
window.connect("map-event", lambda *_: print("ready", flush=True))
window.show_all()
Gtk.main()
