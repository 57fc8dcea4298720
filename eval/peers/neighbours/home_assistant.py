"""A real Home Assistant on the broker and /v1. `make test-home-assistant` runs this file.

It needs a Python of its own, so its name keeps pytest from collecting it with the others.
`-p homeassistant` imports that package first, because it puts its own fork in the place of httpx.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import Mock

import pytest
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.helpers import device_registry, entity_registry, issue_registry
from homeassistant.setup import async_setup_component

from peers.system import System

PATIENCE_SECONDS = 90
# Home Assistant allows a pH no unit, and does not know dS/m, which equals mS/cm.
SENSORS = {
    "air_temperature": (21.5, "°C", "temperature"),
    "relative_humidity": (70, "%", "humidity"),
    "co2": (650, "ppm", "carbon_dioxide"),
    "vpd": (0.77, "kPa", "pressure"),
    "ec": (2.4, "mS/cm", "conductivity"),
    "ph": (5.8, None, "ph"),
}
FROST = -1.5

States = dict[str, core.State]


@dataclass
class Seen:
    """What Home Assistant showed of one zone. The states are by metric."""

    maker: str
    mild: States
    frosty: States
    repairs: list[str]


@asynccontextmanager
async def home_assistant(folder: Path) -> AsyncIterator[core.HomeAssistant]:
    """Its core, without the default integrations, which would search the local network."""
    (folder / "configuration.yaml").touch()
    hass = core.HomeAssistant(str(folder))
    try:
        hass.config.skip_pip = True
        loader.async_setup(hass)
        hass.config_entries = config_entries.ConfigEntries(hass, {})
        assert await bootstrap.async_load_base_functionality(hass)
        hass.auth = await auth.auth_manager_from_config(hass, [], [])
        # The web server would only take MQTT's certificates and serve the conversation's routes.
        hass.http = Mock(spec=["register_view"])
        for left_out in ["http", "file_upload"]:
            hass.config.components.add(left_out)
        assert await async_setup_component(hass, "homeassistant", {})
        await hass.async_start()
        yield hass
    finally:
        await hass.async_stop(force=True)


async def add_mqtt(hass: core.HomeAssistant, broker: tuple[str, int], protocol: str) -> None:
    """Fills in the form that a user gets under "Add integration"."""
    flows = hass.config_entries.flow
    form = await flows.async_init("mqtt", context={"source": config_entries.SOURCE_USER})
    others = {"set_client_cert": False, "set_ca_cert": "off"}
    filled = {"broker": broker[0], "port": broker[1], "protocol": protocol}
    result = await flows.async_configure(form["flow_id"], filled | {"other_settings": others})
    assert result["type"] == "create_entry", f"the form says {result.get('errors')}"
    assert result["result"].state is config_entries.ConfigEntryState.LOADED


async def add_llama_cpp(hass: core.HomeAssistant, base_url: str, model: str) -> str:
    """Fills in its two forms, and gives the id of the new conversation agent."""
    flows = hass.config_entries.flow
    form = await flows.async_init("llama_cpp", context={"source": config_entries.SOURCE_USER})
    form = await flows.async_configure(form["flow_id"], {"base_url": base_url})
    assert form["step_id"] == "model", f"the form says {form.get('errors')}"
    assert model in form["data_schema"].schema["chat_model"].config["options"]
    result = await flows.async_configure(form["flow_id"], {"chat_model": model})
    assert result["type"] == "create_entry", f"the form says {result.get('errors')}"
    entry = result["result"]
    assert entry.state is config_entries.ConfigEntryState.LOADED
    assert entry.data["streaming"], "its trial of a streamed completion failed"
    registry = entity_registry.async_get(hass)
    (agent,) = entity_registry.async_entries_for_config_entry(registry, entry.entry_id)
    return str(agent.entity_id)


async def shown(
    hass: core.HomeAssistant, name: str, is_ready: Callable[[States], bool]
) -> tuple[device_registry.DeviceEntry, States]:
    """The device of that name and its states, once they are ready."""
    deadline, states = time.monotonic() + PATIENCE_SECONDS, {}
    while time.monotonic() < deadline:
        for entity in entity_registry.async_get(hass).entities.values():
            device = device_registry.async_get(hass).async_get(entity.device_id)
            if device.name != name or not (state := hass.states.get(entity.entity_id)):
                continue
            for metric in [*SENSORS, "advisory"]:
                if entity.unique_id.endswith(f"_{metric}"):
                    states[metric] = state
            if len(states) > len(SENSORS) and is_ready(states):
                return device, states
        await asyncio.sleep(0.2)
    pytest.fail(f"{name} has only these states: {states}")


def have_values(states: States) -> bool:
    return all(state.state not in ("unknown", "unavailable") for state in states.values())


def show_frost(states: States) -> bool:
    return (states["advisory"].state, states["air_temperature"].state) == ("on", str(FROST))


# Home Assistant itself moves from 3.1.1 to 5 once it finds that the broker speaks it.
@pytest.fixture(scope="module", params=["3.1.1", "5"])
def seen(
    request: pytest.FixtureRequest,
    tmp_path_factory: pytest.TempPathFactory,
    system: System,
    broker: tuple[str, int],
) -> Seen:
    zone, name = f"house-{request.param[0]}", f"House {request.param[0]}"
    system.http.put(f"zones/{zone}", json={"names": [name]}).raise_for_status()
    readings = {metric: value for metric, (value, *_) in SENSORS.items()}
    system.http.post(f"readings/{zone}", json=readings).raise_for_status()

    async def watch() -> Seen:
        async with home_assistant(tmp_path_factory.mktemp("home-assistant")) as hass:
            await add_mqtt(hass, broker, request.param)
            device, mild = await shown(hass, name, have_values)
            system.http.post(f"readings/{zone}", json={"air_temperature": FROST}).raise_for_status()
            _, frosty = await shown(hass, name, show_frost)
            repairs = [issue for _, issue in issue_registry.async_get(hass).issues]
            return Seen(device.manufacturer, mild, frosty, repairs)

    return asyncio.run(watch())


def test_the_zone_is_a_device_with_its_values(seen: Seen) -> None:
    assert seen.maker == "smartfarm"
    values = {metric: float(seen.mild[metric].state) for metric in SENSORS}
    assert values == {metric: value for metric, (value, *_) in SENSORS.items()}


def test_each_sensor_has_its_unit_and_classes(seen: Seen) -> None:
    keys = ["unit_of_measurement", "device_class", "state_class"]
    found = {metric: [seen.mild[metric].attributes.get(key) for key in keys] for metric in SENSORS}
    assert found == {metric: [*rest, "measurement"] for metric, (_, *rest) in SENSORS.items()}


def test_a_frost_turns_the_advisory_on(seen: Seen) -> None:
    before, after = seen.mild["advisory"], seen.frosty["advisory"]
    assert (before.state, after.state) == ("off", "on")
    assert after.attributes["device_class"] == "problem"
    assert "1.5 °C" in " ".join(after.attributes["messages"])


def test_home_assistant_asks_for_no_repair(seen: Seen) -> None:
    """It asks for one where the broker lacks MQTT 5."""
    assert seen.repairs == []


def test_assist_speaks_the_reading_of_its_own_zone(system: System, tmp_path: Path) -> None:
    for zone, value in {"nursery": 23.4, "store": 12.7}.items():
        system.http.put(f"zones/{zone}", json={"names": [zone.title()]}).raise_for_status()
        system.http.post(f"readings/{zone}", json={"air_temperature": value}).raise_for_status()
    system.settle()

    async def ask() -> str:
        async with home_assistant(tmp_path) as hass:
            agent = await add_llama_cpp(hass, f"{system.url}/v1", "default/nursery:voice")
            question = {"agent_id": agent, "text": "What is the temperature?"}
            reply = await hass.services.async_call(
                "conversation", "process", question, blocking=True, return_response=True
            )
            return str(reply["response"]["speech"]["plain"]["speech"])

    speech = asyncio.run(ask())
    assert "23.4 degrees" in speech
    assert "12.7" not in speech
