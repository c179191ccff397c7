"""Left-to-right neural models. `model` scores passages; `engine` runs the network."""

from typing import TYPE_CHECKING

from psynorm.models import hub

if TYPE_CHECKING:
    from psynorm.models.causal.model import CausalModel


def load_causal(
    source: str, device: str = "auto", dtype: str = "float32", trust_remote_code: bool = False
) -> "CausalModel":
    folder = hub.locate(source, trust_remote_code)
    # Only now: a model that cannot be had is reported without the wait for torch.
    from psynorm.models.causal.model import CausalModel

    return CausalModel(source, folder, device, dtype, trust_remote_code)
