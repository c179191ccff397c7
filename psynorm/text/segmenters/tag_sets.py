"""For each part-of-speech tag set, a pattern that matches the tags of its function words.

Those are pronouns, determiners, numerals, classifiers, localisers, adpositions, conjunctions,
particles, auxiliaries, interjections and affixes.
"""

CHINESE_TREEBANK = "AS|BA|CC|CD|CS|DE[CGRV]|DT|EM|ETC|IJ|LB|LC|M|MSP|NOI|OD|P|PN|PU|SB|SP|URL|VC|VE"
ICTCLAS = "[cfhkmpqruwy].*|e"
SEJONG = "[JEWZ].*|NNB|NP|NR|VX|VC[PN]|MM|MAJ|IC|XPN|XS.|S[FPSEOWNB].?"
