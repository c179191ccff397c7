"""For each part-of-speech tag set, a pattern that matches the tags of its function words.

Those are pronouns, determiners, numerals, classifiers, localisers, adpositions, conjunctions,
particles, auxiliaries, interjections and affixes.
"""

CHINESE_TREEBANK = "AS|BA|CC|CD|CS|DE[CGRV]|DT|EM|ETC|IJ|LB|LC|M|MSP|NOI|OD|P|PN|PU|SB|SP|URL|VC|VE"
ICTCLAS = "[cfhkmpqruwy].*|e"
SEJONG = "[JEWZ].*|NNB|NP|NR|VX|VC[PN]|MM|MAJ|IC|XPN|XS.|S[FPSEOWNB].?"
UNIVERSAL = "ADP|AUX|[CS]CONJ|DET|INTJ|NUM|PART|PRON|PUNCT|SYM"
IPADIC = "(助詞|助動詞|接続詞|連体詞|感動詞|接頭詞|フィラー|記号).*|.*-(代名詞|数|非自立|接尾)"
