"""The works to cite for a model from the Hugging Face Hub."""

import re

_GPT2 = (
    "Radford, A., Wu, J., Child, R., Luan, D., Amodei, D., & Sutskever, I. (2019). *Language "
    "models are unsupervised multitask learners*. OpenAI."
)
_UER = (
    "Zhao, Z., Chen, H., Zhang, J., Zhao, X., Liu, T., Lu, W., Chen, X., Deng, H., Ju, Q., & "
    "Du, X. (2019). *UER: An open-source toolkit for pre-training models*. arXiv. "
    "https://arxiv.org/abs/1909.05658"
)
# A pattern for the model's name, and the papers that its authors ask to have cited.
_PAPERS = {
    r"(openai-community/)?gpt2(-medium|-large|-xl)?": (_GPT2,),
    r"uer/gpt2-.+": (_GPT2, _UER),
}


def hub_references(source: str) -> tuple[str, ...]:
    """Return the model's papers if they are known, and otherwise a reference to its page."""
    name = source.partition("@")[0]
    for pattern, papers in _PAPERS.items():
        if re.fullmatch(pattern, name):
            return papers
    owner, _, model = name.rpartition("/")
    return (f"{owner or model}. (n.d.). *{model}* [Model]. Hugging Face. https://hf.co/{name}",)
