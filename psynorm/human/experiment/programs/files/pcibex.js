// Runs the rows of trials.csv. PCIbex gives each participant the rows of one group, which is a list.
PennController.ResetPrefix(null);
// DebugOff(); // Remove the first two slashes before you collect data.

const { prompts, keys } = SETTINGS;
const isShownWhole = ["cloze", "rating"].includes(SETTINGS.task);

// In the table, | separates regions, and a few characters are written as in a web address.
const pieces = (cell) => cell.split("|").map(decodeURIComponent);

// newText reads its text as HTML, so the characters that HTML gives a meaning are escaped.
const plain = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const line = (name, text) => newText(name, plain(text)).css("white-space", "pre-wrap").center();
const large = (name, text) => line(name, text).css("font-size", "28px");

// DashedSentence puts spaces between its regions. In Chinese they would give the words away.
document.head.appendChild(document.createElement("style")).textContent = `
  .unspaced .DashedSentence-sentence { font-size: 0; }
  .unspaced .DashedSentence-ospan { font-size: 28px; display: inline-block; margin: 0; }`;

const untilSpace = (name, text) => [
  large(name, text).print(),
  line(`${name}-hint`, prompts.continue).print(),
  newKey(`${name}-key`, " ").log().wait(),
  getText(name).remove(),
  getText(`${name}-hint`).remove(),
];

// DashedSentence ends a sentence at a region that starts with @, unless something comes before it.
const dashed = (row, options) => newController("regions", "DashedSentence", {
  s: pieces(row.regions).map((text) => text.replace(/^@/, "\u200b@")),
  hideUnderscores: false,
  ...options,
}).css("font-size", "28px");

// One step of a maze. Every press is logged, under a name that says which key was right.
function mazeStep(row, region, at) {
  const right = row.correct_keys[at];
  const pair = [region, pieces(row.distractors)[at]];
  const columns = (texts) => texts
    .map((text) => `<span style="display: inline-block; width: 40vw; max-width: 320px; text-align: center">${plain(text)}</span>`)
    .join("");
  const names = [keys.left, keys.right].map((key) => key.toUpperCase());
  const name = `region-${at + 1}-${right}`;
  return [
    newText(`${name}-pair`, `${columns(right === keys.left ? pair : pair.reverse())}<br>${columns(names)}`)
      .css("font-size", "28px").center().print(),
    newKey(name, names.join("")).log("all")
      .wait(getKey(name).test.pressed(right).failure(getText("try-again").print()))
      .disable(),
    getText(`${name}-pair`).remove(),
    getText("try-again").remove(),
  ];
}

const TASKS = {
  spr: (row) => {
    const unspaced = row.spaced === "0";
    return [
      newFunction("spacing", () => document.body.classList.toggle("unspaced", unspaced)).call(),
      dashed(row, {}).print().log().wait().remove(),
    ];
  },
  maze: (row) => [
    line("try-again", prompts.try_again),
    untilSpace("lead-in", "+"),
    pieces(row.regions).map((region, at) => mazeStep(row, region, at)),
  ],
  rsvp: (row) => [
    untilSpace("lead-in", "+"),
    dashed(row, {
      mode: "speeded acceptability",
      display: "in place",
      wordTime: SETTINGS.region_ms,
      wordPauseTime: SETTINGS.blank_ms,
    }).center().print().wait().remove(),
  ],
  cloze: (row) => [
    large("frame", decodeURIComponent(row.regions)).print(),
    line("hint", prompts.type).print(),
    logged(row, newTextInput("completion", ""), "final").center().print()
      .wait(getTextInput("completion").test.text(/\S/)),
  ],
  rating: (row) => [
    large("sentence", decodeURIComponent(row.regions)).print(),
    line("scale", SETTINGS.choices.join("      ")).print(),
    line("hint", prompts.rate).print(),
    // newKey takes a number as a key code, and 49 is the code of the key 1.
    logged(row, newKey("rating", ...SETTINGS.choices.map((_, at) => 49 + at)), "wait").wait(),
  ],
};

// Practice answers are not logged, so that they are never counted as norms.
function logged(row, element, what) {
  return row.role === "practice" ? element : element.log(what);
}

const question = (row) => [
  large("question-text", decodeURIComponent(row.question)).print(),
  line("question-hint", prompts.yes_or_no).print(),
  newKey("question", keys.yes + keys.no).log().wait(),
];

// The counter chooses the list. Raising it at the start gives people who overlap different lists.
SetCounter("counter", "inc", 1);
Sequence("counter", "instructions", "trial", SendResults(), "end");

newTrial("instructions", untilSpace("instructions", SETTINGS.instructions));

Template("trials.csv", (row) => newTrial(
  "trial",
  row.message ? untilSpace("message", decodeURIComponent(row.message)) : [],
  row.context ? untilSpace("context", decodeURIComponent(row.context)) : [],
  TASKS[SETTINGS.task](row),
  row.question ? question(row) : [],
)
  .log("participant", GetURLParameter("participant") || GetURLParameter("PROLIFIC_PID") || "NULL")
  .log("task", SETTINGS.task)
  .log("list", row.group)
  .log("position", row.position)
  .log("role", row.role)
  .log("item", row.item)
  .log("condition", row.condition)
  .log("stimulus_id", row.stimulus_id)
  .log(...(isShownWhole ? ["sentence", decodeURIComponent(row.regions)] : ["regions", row.regions]))
  .log("distractors", row.distractors)
  .log("right_answer", row.answer));

// The button is never shown, so this screen stays.
newTrial("end", line("thanks", prompts.sent).print(), newButton("stay", "").wait());
