"""The questions a visitor is asked: `content/fm/questions.yaml`."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model, OneLine, Text, Whole
from datspace_fm.models import LETTERS, MAX_ANSWERS, Answer, QuestionId

Line = Annotated[Text, OneLine]
_HOUSE = ("q007", "q008", "q009")


class Question(Model):
    id: QuestionId
    text: Line
    answers: Annotated[list[Line], Field(min_length=len(LETTERS), max_length=len(LETTERS))]


class Bank(Model):
    """Share links hold ids and letters, so a question keeps its id and its answers' order."""

    version: Annotated[Literal[1], Whole] = 1
    questions: Annotated[list[Question], Field(min_length=MAX_ANSWERS)]

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        [(commonest, uses)] = Counter(question.id for question in self.questions).most_common(1)
        if uses > 1:
            raise ValueError(f"two questions have the id {commonest}")
        return self

    @property
    def house(self) -> list[Answer]:
        """The station for a visitor who skips the questions."""
        ids = [question.id for question in self.questions]
        chosen = _HOUSE if set(_HOUSE) <= set(ids) else ids[: len(_HOUSE)]
        return [Answer(q=question_id, a="a") for question_id in chosen]

    def wording(self, answer: Answer) -> dict[str, str]:
        """What the visitor read and chose. Raises a Problem for an id that is not here."""
        for question in self.questions:
            if question.id == answer.q:
                chosen = question.answers[LETTERS.index(answer.a)]
                return {"question": question.text, "answer": chosen}
        first, last = self.questions[0].id, self.questions[-1].id
        raise Problem(
            "invalid_input",
            f"Invalid input for /decide: there is no question {answer.q}.",
            f"Use the ids of this station's questions, {first} to {last}.",
        )
