"""Eclipse Paho as a client of the embedded broker."""

import json
import time
from collections.abc import Callable, Iterator
from uuid import uuid4

import pytest
from paho.mqtt.client import MQTTMessage, MQTTv5, MQTTv311
from paho.mqtt.enums import MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.subscribeoptions import SubscribeOptions

from neighbours.paho_client import PATIENCE_SECONDS, Device, properties
from peers.system import System

Connect = Callable[[MQTTProtocolVersion], Device]
PROTOCOLS = [pytest.param(MQTTv311, id="3.1.1"), pytest.param(MQTTv5, id="5")]
MAKER = [("maker", "Acme"), ("설치", "2동")]


@pytest.fixture
def connect(broker: tuple[str, int]) -> Iterator[Connect]:
    devices: list[Device] = []

    def connected(protocol: MQTTProtocolVersion) -> Device:
        devices.append(Device(uuid4().hex, protocol))
        devices[-1].connect(broker)
        return devices[-1]

    yield connected
    for device in devices:
        device.paho.disconnect()


def stored(system: System, zone: str) -> list[float]:
    """The zone's air temperatures, once it has any."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        response = system.http.get(f"readings/{zone}/air_temperature")
        if response.is_success and response.json()["count"]:
            return [point["value"] for point in response.json()["points"]]
        assert time.monotonic() < deadline, f"nothing was stored: {response.text}"
        time.sleep(0.1)


def identifiers(message: MQTTMessage) -> list[int]:
    return getattr(message.properties, "SubscriptionIdentifier", [])


def test_a_client_connects_with_properties_and_its_will_is_told(
    broker: tuple[str, int], connect: Connect
) -> None:
    watcher, probe = connect(MQTTv5), Device("mortal", MQTTv5)
    watcher.subscribe("probes/mortal/status", qos=1)
    will = properties(PacketTypes.WILLMESSAGE, ContentType="text/plain", UserProperty=MAKER)
    probe.paho.will_set("probes/mortal/status", "offline", qos=1, properties=will)
    wishes = properties(
        PacketTypes.CONNECT,
        SessionExpiryInterval=60,
        ReceiveMaximum=20,
        MaximumPacketSize=1 << 20,
        TopicAliasMaximum=10,
        RequestProblemInformation=1,
        UserProperty=MAKER,
    )
    probe.connect(broker, clean_start=True, properties=wishes)
    probe.publish("probes/mortal/status", "online", qos=1)
    assert watcher.receive().payload == b"online"
    probe.lose_power()
    assert watcher.receive().payload == b"offline"


def test_a_message_carries_the_identifier_of_its_subscription(connect: Connect) -> None:
    sender, listener = connect(MQTTv5), connect(MQTTv5)
    options = SubscribeOptions(qos=1, noLocal=True, retainAsPublished=True)
    # From 128 on, an identifier takes more than one byte.
    for topic, identifier in [("vents/+/position", 7), ("screens/#", 300)]:
        marked = properties(PacketTypes.SUBSCRIBE, SubscriptionIdentifier=identifier)
        assert listener.subscribe(topic, options=options, properties=marked) == [1]
    for topic, identifier in [("vents/north/position", 7), ("screens/top", 300)]:
        sender.publish(topic, "40", qos=1)
        message = listener.receive()
        assert (message.topic, message.payload) == (topic, b"40")
        assert identifiers(message) == [identifier]


@pytest.mark.parametrize("qos", [0, 1, 2])
def test_a_reading_with_properties_is_stored(system: System, connect: Connect, qos: int) -> None:
    described = properties(PacketTypes.PUBLISH, ContentType="application/json", UserProperty=MAKER)
    topic, reading = f"greenhouse/default/qos-{qos}/readings/probe", {"air_temperature": 21.5 + qos}
    connect(MQTTv5).publish(topic, json.dumps(reading), qos=qos, properties=described)
    assert stored(system, f"qos-{qos}") == [21.5 + qos]


def test_a_question_is_answered(system: System, connect: Connect) -> None:
    speaker, zone = connect(MQTTv5), "greenhouse/default/asked"
    speaker.publish(f"{zone}/readings/probe", '{"air_temperature": 19.5}', qos=1)
    assert stored(system, "asked") == [19.5]
    speaker.subscribe(f"{zone}/answer/speaker", qos=1)
    speaker.publish(f"{zone}/ask/speaker", "What is the temperature now?", qos=1)
    assert "19.5 degrees" in json.loads(speaker.receive().payload)["speech"]


def test_nothing_arrives_after_unsubscribing(connect: Connect) -> None:
    sender, listener = connect(MQTTv5), connect(MQTTv5)
    for topic in ["pumps/left", "pumps/kept"]:
        listener.subscribe(topic)
    sender.publish("pumps/left", "before")
    assert listener.receive().payload == b"before"
    assert listener.unsubscribe("pumps/left") == [0]
    sender.publish("pumps/left", "after")
    sender.publish("pumps/kept", "last")
    assert listener.receive().payload == b"last"


@pytest.mark.parametrize("wanted", ["zigbee2mqtt/House 1 sensor", "zigbee2mqtt/#"])
@pytest.mark.parametrize("listens_in", PROTOCOLS)
@pytest.mark.parametrize("sends_in", PROTOCOLS)
def test_a_topic_may_hold_spaces(
    connect: Connect, sends_in: MQTTProtocolVersion, listens_in: MQTTProtocolVersion, wanted: str
) -> None:
    sender, listener = connect(sends_in), connect(listens_in)
    assert listener.subscribe(wanted, qos=1) == [1]
    # The later messages show that both connections outlived the first.
    for qos in [0, 1, 2]:
        sender.publish("zigbee2mqtt/House 1 sensor", f"at {qos}", qos=qos)
        message = listener.receive()
        assert message.topic == "zigbee2mqtt/House 1 sensor"
        assert message.payload.decode() == f"at {qos}"
