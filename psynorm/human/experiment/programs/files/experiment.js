// Runs one of the LISTS in trials.js with jsPsych. The address chooses the list, and may name the
// participant: index.html?list=2&participant=p07
"use strict";

const JSPSYCH = "jspsych@8.3.0";
const JSPSYCH_HASH = "sha384-PPMNzYQfqrWFhrOxhpwxXmKK+LDH//fBCLsvA/JIRHOfiuOcZ2j8wJhqo87V4R4B";
// A copy in this folder is tried first. To make one: npm install --prefix . jspsych@8.3.0
const JSPSYCH_PLACES = ["node_modules/jspsych", `https://cdn.jsdelivr.net/npm/${JSPSYCH}`];
const PAUSE_AFTER_MISTAKE_MS = 500; // in a maze, so that pressing both keys gains nothing
const UPLOAD_TIMEOUT_MS = 20000;

const { prompts, keys } = SETTINGS;
let jsPsych;

// Strings are appended as text nodes, so nothing in a stimulus is ever read as HTML.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const stimulus = (...children) => element("div", "stimulus", ...children);
const hint = (text) => element("p", "hint", text);
const wait = (ms) => new Promise((done) => jsPsych.pluginAPI.setTimeout(done, ms));
const since = (start) => Math.round(performance.now() - start);

// Wait for one of the keys. A key that is held down counts only once.
function pressed(valid) {
  return new Promise((done) => jsPsych.pluginAPI.getKeyboardResponse({
    callback_function: ({ key, rt }) => done({ key: key.toLowerCase(), rt }),
    valid_responses: valid,
    allow_held_key: false,
  }));
}

// A screen is one jsPsych trial, and so one row of data. `run` gets a function that replaces what
// is displayed, and returns the row's values.
class Screen {
  static info = { name: "psynorm", version: "1", parameters: {}, data: {} };

  trial(display, { screen }, loaded) {
    const finished = screen.run((...children) => display.replaceChildren(...children));
    loaded();
    return finished;
  }
}

const screen = (kind, run, data = {}) => ({ type: Screen, screen: { run }, data: { screen: kind, ...data } });

function untilSpace(kind, content) {
  return screen(kind, async (show) => {
    show(...content());
    return { rt: (await pressed([" "])).rt };
  });
}

const message = (text) =>
  untilSpace("message", () => [element("p", "message", text), hint(prompts.continue)]);

// The sentence with every region hidden, except the one numbered `shown`.
function movingWindow(trial, shown) {
  const regions = trial.regions.flatMap((text, at) => [
    element("span", at === shown ? "region shown" : "region", element("span", "", text)),
    trial.gaps[at],
  ]);
  return element("div", "stimulus window", ...regions);
}

// For each task that goes region by region: what is shown before the first region...
const LEAD_IN = {
  spr: (trial) => [movingWindow(trial, null)],
  maze: () => [stimulus("+"), hint(prompts.continue)],
  rsvp: () => [stimulus("+")],
};

// ...and how a region is run.
const REGION = {
  async spr(show, trial, at) {
    show(movingWindow(trial, at));
    return { rt: (await pressed([" "])).rt };
  },

  async maze(show, trial, at) {
    const [right, distractor] = [trial.correct_keys[at], trial.distractors[at]];
    const pair = [trial.regions[at], distractor].map((text) => element("div", "", text));
    const error = element("p", "error");
    const names = [keys.left, keys.right].map((key) => hint(key.toUpperCase()));
    show(
      element("div", "stimulus pair", ...(right === keys.left ? pair : pair.reverse())),
      element("div", "pair", ...names),
      error,
    );
    const start = performance.now();
    const first = await pressed([keys.left, keys.right]);
    if (first.key === right) return { distractor, correct: true, rt: first.rt, total_rt: first.rt };
    error.textContent = prompts.try_again;
    await wait(PAUSE_AFTER_MISTAKE_MS);
    await pressed([right]);
    return { distractor, correct: false, rt: first.rt, total_rt: since(start) };
  },

  async rsvp(show, trial, at) {
    const start = performance.now();
    show(stimulus(trial.regions[at]));
    await wait(SETTINGS.region_ms);
    const shown_ms = since(start);
    show();
    await wait(SETTINGS.blank_ms);
    return { shown_ms };
  },
};

// For each task that shows its text at once: ask, and return the answer.
const ANSWER = {
  cloze(show, trial) {
    const box = Object.assign(element("input", ""), { autocomplete: "off", spellcheck: false });
    const form = element("form", "stimulus", trial.regions[0], box);
    show(form, hint(prompts.type));
    box.focus();
    // A form is not submitted by the Enter that picks a word in a Chinese input method.
    return new Promise((done) => form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (box.value.trim()) done(box.value.trim());
    }));
  },

  rating(show, trial) {
    return new Promise((done) => {
      const buttons = SETTINGS.choices.map((label, at) =>
        Object.assign(element("button", "", label), { onclick: () => done(at + 1) }));
      const hasKeys = buttons.length <= 9;
      show(stimulus(trial.regions[0]), element("p", "", ...buttons), hint(hasKeys ? prompts.rate : ""));
      if (hasKeys) pressed(buttons.map((_, at) => `${at + 1}`)).then(({ key }) => done(Number(key)));
    });
  },
};

function answerScreen(trial) {
  // Practice answers go under another name, so that they are never counted as norms.
  const name = trial.role === "practice" && !trial.question_id ? "practice_response" : "response";
  return screen(SETTINGS.task, async (show) => {
    const start = performance.now();
    const answer = await ANSWER[SETTINGS.task](show, trial);
    jsPsych.pluginAPI.cancelAllKeyboardResponses();
    return { [name]: answer, rt: since(start) };
  }, { question_id: trial.question_id ?? "", sentence: trial.regions[0] });
}

function questionScreen(trial) {
  return screen("question", async (show) => {
    show(stimulus(trial.question), hint(prompts.yes_or_no));
    const { key, rt } = await pressed([keys.yes, keys.no]);
    const given = key === keys.yes ? "yes" : "no";
    const correct = trial.answer ? given === trial.answer : "";
    if (correct === false && trial.role === "practice") {
      show(element("p", "error", prompts.wrong), hint(prompts.continue));
      await pressed([" "]);
    }
    return { given, correct, rt };
  });
}

function timelineOf(trial) {
  const screens = [];
  if (trial.message) screens.push(message(trial.message));
  if (trial.context) {
    screens.push(untilSpace("context", () => [stimulus(trial.context), hint(prompts.continue)]));
  }
  if (SETTINGS.task in ANSWER) {
    screens.push(answerScreen(trial));
  } else {
    screens.push(untilSpace("lead-in", () => LEAD_IN[SETTINGS.task](trial)));
    trial.regions.forEach((text, at) => screens.push(screen(
      "region",
      (show) => REGION[SETTINGS.task](show, trial, at),
      { region_index: at + 1, region_text: text },
    )));
  }
  if (trial.question) screens.push(questionScreen(trial));
  const { position, role, item = "", condition = "", stimulus_id = "" } = trial;
  return { timeline: screens, data: { position, role, item, condition, stimulus_id } };
}

// A spreadsheet would run a cell such as =1+1, so it gains an apostrophe, which psynorm removes.
function resultsFile() {
  const data = jsPsych.data.get().ignore("plugin_version");
  for (const row of data.values()) {
    for (const [name, value] of Object.entries(row)) {
      if (typeof value === "string" && /^'*(?:[=@].|[+-].*[^\d.,\s+=—-])/s.test(value)) {
        row[name] = `'${value}`;
      }
    }
  }
  return new Blob(["\ufeff", data.csv()], { type: "text/csv" });
}

async function uploaded(file, name) {
  const body = new FormData();
  body.append("results", file, name);
  const request = { method: "POST", body, signal: AbortSignal.timeout(UPLOAD_TIMEOUT_MS) };
  return fetch(SETTINGS.upload, request).then((reply) => reply.ok, () => false);
}

// Send the results if there is somewhere to send them. Otherwise, or if that fails, download them.
async function save(name) {
  const [file, display] = [resultsFile(), jsPsych.getDisplayElement()];
  if (SETTINGS.upload && await uploaded(file, name)) {
    display.replaceChildren(element("p", "message", prompts.sent));
  } else {
    const link = element("a", "", prompts.download);
    Object.assign(link, { href: URL.createObjectURL(file), download: name });
    display.replaceChildren(element("p", "message", prompts.downloaded), link);
    link.click();
  }
  window.onbeforeunload = null;
}

async function loadJsPsych() {
  for (const place of JSPSYCH_PLACES) {
    const script = Object.assign(element("script", ""), { src: `${place}/dist/index.browser.min.js` });
    if (place.startsWith("https:")) Object.assign(script, { integrity: JSPSYCH_HASH, crossOrigin: "" });
    await new Promise((done) => {
      script.onload = script.onerror = done;
      document.head.append(script);
    });
    if (window.initJsPsych) return;
  }
  throw new Error(`jsPsych could not be loaded. Go online, or run this in the experiment's folder: npm install --prefix . ${JSPSYCH}`);
}

async function run() {
  const address = new URLSearchParams(location.search);
  const list = Number(address.get("list") ?? 1 + Math.floor(Math.random() * LISTS.length));
  if (!LISTS[list - 1]) throw new Error(`The address must have a list from 1 to ${LISTS.length}, as in ?list=1`);
  document.documentElement.lang = SETTINGS.language;
  await loadJsPsych();
  jsPsych = initJsPsych();
  const session = jsPsych.randomization.randomID(12);
  const participant = address.get("participant") || address.get("PROLIFIC_PID") || session;
  jsPsych.data.addProperties({ participant, session, task: SETTINGS.task, list });
  window.onbeforeunload = (event) => event.preventDefault(); // leaving would lose the answers
  await jsPsych.run([message(SETTINGS.instructions), ...LISTS[list - 1].map(timelineOf)]);
  await save(`${SETTINGS.task}-list${list}-${session}.csv`);
}

run().catch((error) => document.body.replaceChildren(element("p", "message error", error.message)));
