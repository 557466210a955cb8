"""The settings of the topic models."""

from typing import Annotated

from pydantic import Field

from workbench.core.controls import Choice, ColumnChoice, Role, Section, Slider, Toggle, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Labels, Name, Seed, Settings
from workbench.methods.columns import Weighting

Prior = Annotated[float, Field(ge=1e-4, le=1e4)]
_TOLERANCE = msg("Tolerance"), msg("Stop when an iteration changes a word's mean log likelihood by less than this.")


class TopicSettings(Settings):
    text: Annotated[
        Name | None, ColumnChoice(msg("Text"), msg("The column that has a document in each row."), Role.TEXT)
    ] = None
    n_topics: Annotated[
        int | None,
        Field(ge=1, le=500),
        Slider(msg("Topics"), msg("How many to find; by default 10, or fewer for under 200 documents."), 2, 40),
    ] = None
    n_top_words: Annotated[
        Count, Typed(msg("Words listed"), msg("How many of each topic's words the result's table lists."), rare=True)
    ] = 20
    stop_words: Annotated[
        bool,
        Toggle(
            msg("Drop stop words"),
            msg("Leave out numbers, and English and Chinese words such as “the” and “的”."),
            section=Section.PREPARATION,
        ),
    ] = True
    ignore: Annotated[
        Labels,
        Typed(
            msg("Also drop"),
            msg("More words to leave out, with commas between them."),
            blank=msg("none"),
            section=Section.PREPARATION,
        ),
    ] = []  # noqa: RUF012
    min_df: Annotated[
        Count | None,
        Slider(
            msg("Least documents"),
            msg("Leave out words that are in fewer documents; by default 2, or 1 for under 20 documents."),
            1,
            20,
            section=Section.PREPARATION,
        ),
    ] = None
    max_words: Annotated[
        int,
        Field(ge=1, le=200_000),
        Slider(
            msg("Vocabulary limit"),
            msg("Use this many words: those in the most documents."),
            100,
            50_000,
            log=True,
            section=Section.PREPARATION,
            rare=True,
        ),
    ] = 10_000


class LsaSettings(TopicSettings):
    weighting: Weighting = "tf-idf"


class PlsaSettings(TopicSettings):
    max_iter: Annotated[
        Count, Slider(msg("Iterations"), msg("Passes over the documents. EM may need fewer."), 10, 2000, log=True)
    ] = 200
    tol: Annotated[float, Field(ge=0), Typed(*_TOLERANCE, rare=True)] = 1e-4
    seed: Seed = 0


class LdaSettings(PlsaSettings):
    inference: Annotated[
        str,
        Choice(
            msg("Inference"),
            msg("Gibbs sampling draws a topic for each word in turn. Variational EM fits an approximate posterior."),
            {"gibbs": msg("Gibbs sampling"), "variational": msg("Variational EM")},
        ),
    ] = "gibbs"
    doc_topic_prior: Annotated[
        Prior, Slider(msg("Topic prior α"), msg("Smaller values give a document fewer topics."), 0.01, 10, log=True)
    ] = 0.1
    topic_word_prior: Annotated[
        Prior, Slider(msg("Word prior β"), msg("Smaller values give a topic fewer words."), 0.001, 1, log=True)
    ] = 0.01
    tol: Annotated[float, Field(ge=0), Typed(*_TOLERANCE, rare=True, when={"inference": ["variational"]})] = 1e-3
    start_sweeps: Annotated[
        int,
        Field(ge=0, le=10_000),
        Slider(
            msg("Starting sweeps"),
            msg("Gibbs sweeps that find a good start. With 0 the start is random."),
            0,
            200,
            when={"inference": ["variational"]},
        ),
    ] = 100
