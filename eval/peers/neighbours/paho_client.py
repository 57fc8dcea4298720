"""Eclipse Paho, with calls that wait for the broker's reply."""

import socket
import time
from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

PATIENCE_SECONDS = 90


def properties(packet: int, **values: Any) -> Properties:
    made = Properties(packet)  # type: ignore[no-untyped-call]
    for name, value in values.items():
        setattr(made, name, value)
    return made


class Device:
    """Has no thread and never reconnects, so a dropped connection fails the call that meets it."""

    def __init__(self, name: str, protocol: MQTTProtocolVersion) -> None:
        self.paho = Client(CallbackAPIVersion.VERSION2, name, protocol=protocol)
        self._inbox: list[MQTTMessage] = []
        # By packet id. The reply to CONNECT has none, and stands under 0.
        self._replies: dict[int | None, list[ReasonCode]] = {}
        self.paho.on_connect = lambda _, __, ___, code, ____: self._note(0, [code])
        self.paho.on_publish = lambda _, __, mid, code, ___: self._note(mid, [code])
        self.paho.on_subscribe = lambda _, __, mid, codes, ___: self._note(mid, codes)
        self.paho.on_unsubscribe = lambda _, __, mid, codes, ___: self._note(mid, codes)
        self.paho.on_message = lambda _, __, message: self._inbox.append(message)

    def connect(self, broker: tuple[str, int], **options: Any) -> None:
        self.paho.connect(*broker, keepalive=10 * PATIENCE_SECONDS, **options)
        self._reply(0)

    def subscribe(self, topic: str, **options: Any) -> list[int]:
        """The QoS that was granted."""
        return self._reply(self.paho.subscribe(topic, **options)[1])

    def unsubscribe(self, topic: str) -> list[int]:
        return self._reply(self.paho.unsubscribe(topic)[1])

    def publish(self, topic: str, payload: str, **options: Any) -> None:
        self._reply(self.paho.publish(topic, payload, **options).mid)

    def receive(self) -> MQTTMessage:
        self._run_until(lambda: bool(self._inbox))
        return self._inbox.pop(0)

    def lose_power(self) -> None:
        """Ends the connection with no DISCONNECT."""
        connection = self.paho.socket()
        assert isinstance(connection, socket.socket)
        connection.shutdown(socket.SHUT_RDWR)

    def _note(self, packet: int, codes: list[ReasonCode]) -> None:
        self._replies[packet] = codes

    def _reply(self, packet: int | None) -> list[int]:
        self._run_until(lambda: packet in self._replies)
        codes = self._replies.pop(packet)
        assert not any(code.is_failure for code in codes), f"the broker refused: {codes}"
        return [code.value for code in codes]

    def _run_until(self, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            assert time.monotonic() < deadline, "the broker did not reply"
            outcome = self.paho.loop(0.1)
            is_connected = outcome == MQTTErrorCode.MQTT_ERR_SUCCESS
            assert is_connected or is_done(), f"the connection ended: {outcome.name}"
