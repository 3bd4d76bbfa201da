"""Repair a LangChain pipeline's answers as its last step."""

from langchain_core.language_models import FakeListChatModel
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough

import claimground

model = FakeListChatModel(responses=["It is about 12.3 days."])  # put your chat model here
answering = ChatPromptTemplate.from_template("{question}") | model | StrOutputParser()


def repair(state: dict) -> claimground.Report:
    """With a retriever's `documents` in the state, statements are judged against them too."""
    contexts = [document.page_content for document in state.get("documents", [])]
    return claimground.fix(state["answer"], question=state["question"], contexts=contexts)


chain = RunnablePassthrough.assign(answer=answering) | repair

report = chain.invoke({"question": "What is the half-life of iodine-131?"})
print(report.repaired)
