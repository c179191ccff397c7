"""Which tokens open and close a plain text, for a left-to-right model."""

import re
from typing import Any

# Chat models often name these as their start or end token, but they frame a turn of a dialogue.
# After <|im_start|> a model expects a speaker's role, not a sentence.
_CHAT_TURN = re.compile(
    r"im_(start|end|sep)|eo[tm]_id|header_id|turn|\|(end|user|assistant|system|start)\|",
    re.IGNORECASE,
)
_DOCUMENT_SEPARATORS = ("<|endoftext|>", "<|end_of_text|>", "<eos>", "</s>")


def start_and_end_ids(tokenizer: Any, config: Any) -> tuple[int | None, int | None]:
    """Return the ids of the start and end tokens. Each is None if there is no usable one.

    The tokenizer is believed before the config, whose ids are often left at GPT-2's. A token
    that was added to the tokenizer alone, and so has no embedding, cannot be used.
    """
    added = {token.content: i for i, token in tokenizer.added_tokens_decoder.items()}

    def first_usable(*ids: int | None) -> int | None:
        embedded = (i for i in ids if i is not None and i < config.get_text_config().vocab_size)
        names = {i: tokenizer.convert_ids_to_tokens(i) for i in embedded}
        return next((i for i, name in names.items() if not _CHAT_TURN.search(name)), None)

    if tokenizer.bos_token_id is None and tokenizer.cls_token_id is not None:
        return first_usable(tokenizer.cls_token_id), first_usable(tokenizer.sep_token_id)
    end = None
    if tokenizer.eos_token_id is not None:
        end = first_usable(tokenizer.eos_token_id, *map(added.get, _DOCUMENT_SEPARATORS))
    stated = getattr(config, "bos_token_id", None)
    start = first_usable(tokenizer.bos_token_id, stated if stated in added.values() else None, end)
    return start, end
