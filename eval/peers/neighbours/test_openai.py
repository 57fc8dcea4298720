"""OpenAI's own Python client. Its Node client is in web/tests/openai.spec.ts."""

from collections.abc import Iterator
from typing import Any

import openai
import pytest

from peers.system import System

GUIDE = "# Tomato climate\n\nKeep the night temperature of tomatoes between 16 and 18 °C.\n"
MESSAGES = [{"role": "user", "content": "What night temperature do tomatoes need?"}]


@pytest.fixture(scope="module")
def client(system: System) -> Iterator[openai.OpenAI]:
    guide = system.folder / "tomato.md"
    guide.write_text(GUIDE, encoding="utf-8")
    system.ingest([guide])
    # The client insists on a key. An open system ignores one that does not look like a token.
    with openai.OpenAI(base_url=f"{system.url}/v1", api_key="unused", max_retries=0) as client:
        yield client


def assert_cited(content: str) -> None:
    assert "between 16 and 18 °C" in content
    assert "[1] tomato.md" in content


def assert_explained(error: openai.APIStatusError, cause: str) -> None:
    assert cause in error.body["message"]
    assert cause in error.message
    assert isinstance(error.type, str) and error.type
    assert isinstance(error.code, str) and error.code


def test_farms_are_listed_as_models(client: openai.OpenAI) -> None:
    assert [model.id for model in client.models.list()][:2] == ["default", "default:voice"]


def test_a_completion_cites_its_source(client: openai.OpenAI) -> None:
    [choice] = client.chat.completions.create(model="default", messages=MESSAGES).choices
    assert_cited(choice.message.content)
    assert choice.finish_reason == "stop"


def test_a_stream_cites_its_source(client: openai.OpenAI) -> None:
    with client.chat.completions.stream(model="default", messages=MESSAGES) as stream:
        [choice] = stream.get_final_completion().choices
    assert_cited(choice.message.content)
    assert choice.finish_reason == "stop"


def test_no_chunk_has_the_field_that_open_webui_takes_for_its_own(client: openai.OpenAI) -> None:
    chunks = list(client.chat.completions.create(model="default", messages=MESSAGES, stream=True))
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert [chunk for chunk in chunks if "sources" in chunk.to_dict()] == []


@pytest.mark.parametrize("stream", [False, True])
def test_an_unknown_model_is_not_found(client: openai.OpenAI, stream: bool) -> None:
    with pytest.raises(openai.NotFoundError) as raised:
        client.chat.completions.create(model="no-such-farm", messages=MESSAGES, stream=stream)
    assert_explained(raised.value, "there is no such model")


@pytest.mark.parametrize(
    ("messages", "cause"),
    [([], "no message is the user's"), ([{"content": "Hello"}], "missing field `role`")],
)
def test_a_bad_request_names_its_cause(client: openai.OpenAI, messages: Any, cause: str) -> None:
    with pytest.raises(openai.BadRequestError) as raised:
        client.chat.completions.create(model="default", messages=messages)
    assert_explained(raised.value, cause)


def test_a_wrong_key_is_refused(client: openai.OpenAI) -> None:
    stranger = client.with_options(api_key="sf_wrong")
    with pytest.raises(openai.AuthenticationError) as raised:
        stranger.chat.completions.create(model="default", messages=MESSAGES)
    assert_explained(raised.value, "this token is not known here")
    with pytest.raises(openai.AuthenticationError) as raised:
        stranger.models.list()
    assert_explained(raised.value, "this token is not known here")
