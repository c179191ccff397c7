"""Write an experiment for the program that will run it. Each program has a small module here.

A module has `NAME`; `TASKS`, the tasks that it can run; `files(experiment)`, which returns the
content of each file by its name; and `NEXT_STEP`, which tells the user what to do with them.
"""

from psynorm.human.experiment.programs import eprime, jspsych, pcibex, psychopy

PROGRAMS = {"jspsych": jspsych, "pcibex": pcibex, "psychopy": psychopy, "eprime": eprime}
