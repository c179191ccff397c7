"""The real hub models that some tests use. Tests never download, so fetch these first:

python -m tests.hub_models
"""

from psynorm import PsynormError
from psynorm.models import hub

NAMES = (
    "openai-community/gpt2",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
)

if __name__ == "__main__":
    for name in NAMES:
        try:
            hub.locate(name)
        except PsynormError as error:
            print(f"The tests that use {name} will be skipped. {error}")
