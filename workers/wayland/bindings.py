"""pywayland classes for the interfaces declared in this folder's XML files, generated on import."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from pywayland.protocol import wayland
from pywayland.protocol_core.argument import Argument
from pywayland.protocol_core.interface import Interface
from pywayland.protocol_core.proxy import Proxy
from pywayland.scanner.argument import ArgumentType

_TYPES = {
    "int": ArgumentType.Int,
    "uint": ArgumentType.Uint,
    "fixed": ArgumentType.Fixed,
    "string": ArgumentType.String,
    "object": ArgumentType.Object,
    "new_id": ArgumentType.NewId,
    "array": ArgumentType.Array,
    "fd": ArgumentType.FileDescriptor,
}

# By their names on the wire.
INTERFACES: dict[str, Any] = {
    each.name: each
    for each in vars(wayland).values()
    if isinstance(each, type) and issubclass(each, Interface) and each is not Interface
}


def _method(node: ElementTree.Element, opcode: int, arguments: list[Argument]) -> Callable[..., Any]:
    creates = next((each.interface for each in arguments if each.argument_type == ArgumentType.NewId), None)
    destroys = node.get("type") == "destructor"

    def send(proxy: Any, *values: Any) -> Any:
        if creates:
            return proxy._marshal_constructor(opcode, creates, *values)
        proxy._marshal(opcode, *values)
        return proxy._destroy() if destroys else None

    send.__name__ = node.attrib["name"]
    return send


def _generate(node: ElementTree.Element) -> None:
    name = node.attrib["name"]
    interface: Any = type(name, (Interface,), {"name": name, "version": int(node.attrib["version"])})
    members = {"interface": interface}
    for kind in ("request", "event"):
        for opcode, message in enumerate(node.findall(kind)):
            arguments = [
                Argument(
                    _TYPES[arg.attrib["type"]],
                    nullable=arg.get("allow-null") == "true",
                    interface=INTERFACES[arg.attrib["interface"]] if "interface" in arg.attrib else None,
                )
                for arg in message.findall("arg")
            ]
            method = getattr(interface, kind)(*arguments)(_method(message, opcode, arguments))
            if kind == "request":
                members[method.__name__] = method
    interface._gen_c()
    interface.proxy_class = type(name, (Proxy,), members)
    INTERFACES[name] = interface


for _path in sorted(Path(__file__).parent.glob("*.xml")):
    for _node in ElementTree.parse(_path).findall("interface"):
        _generate(_node)
