"""Settings for the course's Jupyter server. run.py points here, and Binder looks here itself."""

from asyncio import TimerHandle, get_running_loop
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

BRIEF = 0.2  # seconds


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Keeps a lab's frames from waiting on the network, or on the rest of the page."""

    _busy: TimerHandle | None = None

    def connect(self) -> Any:
        # By default TCP holds a small message back until the last one is acknowledged, and the
        # browser's side puts that off for 40 ms or more.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Say "busy" for a widget only if it lasts.

        Otherwise JupyterLab redraws its status bar and the tab's icon twice for every frame.
        """
        forward, read = super().handle_outgoing_message, self.session.unpack
        _, (_, header, parent, _, content, *_) = self.session.feed_identities(outgoing_msg)
        if read(header)["msg_type"] == "status":
            if self._busy:
                self._busy.cancel()
            kind, state = read(parent).get("msg_type"), read(content)["execution_state"]
            if (kind, state) == ("comm_msg", "busy"):
                self._busy = get_running_loop().call_later(BRIEF, forward, stream, outgoing_msg)
                return
        forward(stream, outgoing_msg)


config = get_config()  # type: ignore[name-defined]  # noqa: F821
config.ServerApp.kernel_websocket_connection_class = PromptConnection
