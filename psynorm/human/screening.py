"""Decide whose answers count, and record the reason for each exclusion."""

import pandas as pd

FASTEST = 1 / 3  # of the median time for an answer
FEWEST_FOR_ONE_ANSWER = 6  # fewer answers than this may well be all the same


def screen(
    responses: pd.DataFrame, answers: pd.DataFrame, failed_checks: pd.Series, keep_all: bool
) -> pd.DataFrame:
    """Make the participants table, with a row for each of `Export.responses`.

    `answers` holds the answers to the items, with the columns `response` and `value`.
    `failed_checks` counts the attention checks that each response failed.
    """
    responses = responses.set_index("response")
    by_response = answers.groupby("response")["value"]
    n, distinct, failed = (
        counts.reindex(responses.index, fill_value=0)
        for counts in (by_response.size(), by_response.nunique(), failed_checks)
    )
    faults = pd.DataFrame(
        {
            "preview": responses["preview"],
            "rejected": responses["rejected"],
            "unfinished": ~responses["finished"],
            "repeated": responses["repeated"],
            "no answers": n == 0,
            "failed a check": failed > 0,
        }
    )
    # Lists differ in length, and so the time is taken for one answer. Services are judged apart,
    # because they time their surveys in different ways.
    pace = responses["seconds"].where(responses["seconds"] > 0) / n.where(n > 0)
    usual = pace.mask(faults.any(axis=1)).groupby(responses["service"]).transform("median")
    faults["too fast"] = pace < FASTEST * usual
    faults["one answer throughout"] = (distinct == 1) & (n >= FEWEST_FOR_ONE_ANSWER)
    reasons = ["; ".join(faults.columns[row]) for row in faults.to_numpy(bool)]
    # A file with one response is often named after the participant.
    file = responses["file"]
    unnamed = [f"file {number + 1}" for number in pd.factorize(file)[0]]
    table = pd.DataFrame({"file": file.where(file.duplicated(keep=False), unnamed)}).assign(
        seconds=responses["seconds"],
        n=n,
        failed_checks=failed,
        excluded=faults.any(axis=1) & (not keep_all),
        reason=pd.array(reasons, "str"),
    )
    return table.rename_axis("participant").reset_index()


def exclusions(participants: pd.DataFrame) -> dict[str, int]:
    """Count the excluded by their first reason, so that the counts add up."""
    reasons = participants["reason"][participants["excluded"]]
    return {reason: int(n) for reason, n in reasons.str.split("; ").str[0].value_counts().items()}
