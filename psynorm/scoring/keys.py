"""The key of a stimulus, by which everything that is stored about it finds it again."""

from hashlib import blake2b

from psynorm.scoring.stimulus import Stimulus


def stimulus_key(stimulus: Stimulus, *also: str) -> str:
    """Return 16 hexadecimal digits that stand for a stimulus's text, context and marks.

    The key does not depend on the row, the labels, the names of the regions, or slips of typing
    that are tidied away. `also` takes any further text that a stored value depends on.

    Normed files store these keys, so the recipe must never change.
    """
    spans = (
        [(region.start, region.end) for region in stimulus.regions],
        [stimulus.target] if stimulus.target else [],
        stimulus.words or (),
        stimulus.candidates,
    )
    marks = (" ".join(f"{start}-{end}" for start, end in each) for each in spans)
    parts = (stimulus.text, stimulus.context, *marks, stimulus.occurrence or "", *also)
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()
