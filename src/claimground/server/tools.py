"""The MCP server."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from claimground.server.faults import as_refusal
from claimground.server.limits import MOST_PASSAGES
from claimground.server.service import Service, Task

_INSTRUCTIONS = (
    "Before giving an answer with formulas, SMILES, molar masses, half-lives, constants, "
    "properties of materials or claims from documents, pass it to check or fix. "
    "To write from the references in the first place, use lookup and search."
)

Text = Annotated[str, Field(description="The whole answer or draft, as it will be shown.")]
Question = Annotated[str | None, Field(description="What the text answers.")]
Contexts = Annotated[
    list[str] | None, Field(description="Passages to judge the text's statements against.")
]


def make_server(service: Service) -> MCPServer:
    server = MCPServer(
        "claimground",
        instructions=_INSTRUCTIONS,
        version=version("claimground"),
        log_level="CRITICAL",  # the SDK logs the arguments that it rejects
    )
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True))

    @tool
    async def check(
        text: Text, question: Question = None, contexts: Contexts = None
    ) -> dict[str, Any]:
        """Find the claims in a text and judge each against references and documents.

        A contradicted or unsupported claim needs mending, and `correction` is what to write.
        An unchecked claim is neither confirmed nor false.
        """
        with _explained():
            return (await service.report(Task(text, question, contexts))).to_dict()

    @tool
    async def fix(
        text: Text, question: Question = None, contexts: Contexts = None
    ) -> dict[str, Any]:
        """Check a text and mend it. `repaired` is the new text, and `remaining` is still wrong."""
        with _explained():
            return (await service.report(Task(text, question, contexts, repairs=True))).to_dict()

    @tool
    async def lookup(
        subject: Annotated[str, Field(description="A compound, material, nuclide or constant.")],
        kind: Annotated[
            str | None, Field(description="Only this, such as formula, smiles or half_life.")
        ] = None,
    ) -> dict[str, Any]:
        """What the references hold on a subject, with the source of each value."""
        with _explained():
            return await service.lookup(subject, kind)

    @tool
    async def search(
        query: Annotated[str, Field(description="A question, a claim or keywords.")],
        k: Annotated[int, Field(ge=1, le=MOST_PASSAGES, description="How many passages.")] = 8,
    ) -> dict[str, Any]:
        """The best passages of the user's indexed documents, with file and page."""
        with _explained():
            return await service.search(query, k)

    return server


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ToolError(str(as_refusal(error))) from None
