"""The MCP SDK, loaded so that each of its hundreds of models is built on first use. A server uses a dozen."""

from pydantic import BaseModel

BaseModel.model_config["defer_build"] = True
try:
    import mcp_types as types
    from mcp.server.lowlevel import Server
    from mcp.shared.message import SessionMessage
finally:
    del BaseModel.model_config["defer_build"]

__all__ = ["Server", "SessionMessage", "types"]
