"""A comparison's tables, as the window shows them."""

import pandas as pd

from workbench.core.messages import Text, msg
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Sheet
from workbench.methods.tuning.comparison import wording
from workbench.methods.tuning.comparison.board import Board


def ranking(board: Board) -> Sheet:
    score = board.score
    others = [name for name in ("accuracy", "f1", "auc", "r2", "rmse", "mae") if name != score]
    headings: dict[str, Text] = {
        f"validation_{score}": HEADINGS["validation"],
        f"test_{score}": HEADINGS[score],
        f"test_{score}_sd": HEADINGS["test_sd"],
        "p": msg("p against best"),
        **{f"test_{name}": HEADINGS[name] for name in others},
        "seconds": msg("Seconds"),
    }
    return _sheet(board, headings)


def every_score(board: Board) -> Sheet:
    return _sheet(board, {f"test_{name}": HEADINGS[name] for name in board.standings[board.best].scores})


def pairs(board: Board) -> Sheet:
    firsts, seconds = ([str(board.name(place)) for place in side] for side in zip(*board.differences, strict=True))
    table = board.pairs().assign(first=firsts, second=seconds).drop(columns=["score", "df", "unadjusted_p"])
    caption = msg(
        "{test}, of {score}. p is adjusted by Holm's method.",
        test=wording.test_name(board),
        score=HEADINGS[board.tested],
    )
    return Sheet(_without_blanks(table), caption)


def _sheet(board: Board, headings: dict[str, Text]) -> Sheet:
    table = board.models()
    table["model"] = [
        str(msg("{model} failed", model=board.name(place)) if board.records[place].failure else board.name(place))
        for place in table.index
    ]
    table["seconds"] = table["seconds"].mask(table.index == board.baseline)
    return Sheet(_without_blanks(table.filter(["model", *headings])), headings=headings | {"model": msg("Model")})


def _without_blanks(table: pd.DataFrame) -> pd.DataFrame:
    return table.dropna(axis="columns", how="all").reset_index(drop=True)
