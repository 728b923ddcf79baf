// What the page asks of the world's executable, and the shapes of the answers.

import { readScene } from "../shared/scene.js";

/**
 * @import { Scene } from "../shared/scene.js"
 *
 * @typedef {{ key: string, name: string }} Link An object: its whole identity, and its name as NSL prints it.
 * @typedef {(string | Link)[]} Phrase
 * @typedef {{ function: string, file: string, line: number }} Place
 * @typedef {"past" | "future"} Toward
 *
 * @typedef {object} Recording
 * @property {string} name
 * @property {number} first
 * @property {number} last
 * @property {number} fps
 * @property {string[]} options
 * @property {string | null} flaw
 *
 * @typedef {object} Program
 * @property {string} session
 * @property {string} name
 * @property {{ name: string, isServer: boolean, color: number }[]} classes
 * @property {{ name: string, text: string }[]} sources
 * @property {Recording[]} recordings
 * @property {number | null} firstDifference
 *
 * @typedef {object} Progress
 * @property {number} reached
 * @property {boolean} isComplete
 * @property {string | null} divergence
 * @property {number} keyframes
 * @property {number} keyframeBytes
 *
 * @typedef {object} ValueRow
 * @property {string} name
 * @property {string} path
 * @property {number} depth
 * @property {Phrase} value
 * @property {Phrase | null} was What it was a frame ago, if it has just changed.
 * @property {Phrase | null} other What the other recording has, if that differs.
 * @property {number | null} length
 * @property {boolean | null} open Whether its parts are shown, if it has any.
 * @property {string} [type]
 * @property {boolean} [shared]
 *
 * @typedef {{ path: string, depth: number, shown: number, more: number }} MoreRow
 * @typedef {ValueRow | MoreRow} Row
 *
 * @typedef {object} ObjectState
 * @property {boolean} ended
 * @property {number | null} wake
 * @property {string[] | null} heeds
 * @property {boolean} overflowed
 * @property {number} draws
 * @property {Link[]} watches
 * @property {Row[]} fields
 * @property {Row[]} mailbox
 * @property {{ depth: number, place: Place, locals: Row[] }[]} calls The innermost first.
 *
 * @typedef {object} Chosen
 * @property {Link} link
 * @property {number} classNumber
 * @property {number} born
 * @property {"here" | "travelling" | "abroad" | "nowhere"} standing
 * @property {string | null} region
 * @property {boolean | null} isInOther
 * @property {"controlled" | "held" | "ghost" | null} holding
 * @property {{ cause: string, stack: Place[] } | null} fault
 * @property {ObjectState | null} state
 *
 * @typedef {{ object: Link | null, place: string, path: string | null, sides: string[] }} Finding
 *
 * @typedef {object} View One frame.
 * @property {number} frame
 * @property {string} hash
 * @property {string} region
 * @property {{ name: string, objects: number }[]} regions
 * @property {number[]} counts
 * @property {string[]} players
 * @property {{ controlled: number, held: number, ghost: number } | null} holdings
 * @property {{ count: number, findings: Finding[] } | null} comparison
 * @property {Chosen | null} object
 * @property {Scene} scene
 * @property {Uint8Array} flags For each object of the scene.
 *
 * @typedef {number[] | string | null} Sample
 * @typedef {{ first: number, last: number, hasGone: boolean }} Stretch
 * @typedef {Stretch & { initial: Sample, changes: [number, Sample][] }} Changes
 * @typedef {{ frame: number, kind: string, text: Phrase, place?: Place | null, by?: Link }} Entry
 *
 * @typedef {object} Answers
 * @property {Program} program
 * @property {Progress[]} progress
 * @property {Record<string, number[]>} marks
 * @property {number | null} mark
 * @property {{ frame: number, count: number, objects: { link: Link, note: Phrase }[] }} objects
 * @property {Changes} history
 * @property {Stretch & { entries: Entry[] }} story
 *
 * @typedef {Record<string, string | number | boolean | null>} Question
 */

export const HOLDING = 3;
export const CONTROLLED = 1;
export const GHOST = 3;
export const DIFFERS = 4;

const OTHER_SESSION = 409;
/** Of the process that the page has its program from. */
let session = /** @type {string | null} */ (null);

/**
 * An error that comes of an answer has its status as the cause.
 * @param {string} topic
 * @param {Question} question
 */
async function request(topic, question) {
  const given = Object.entries({ ...question, session }).filter(([, value]) => value !== null);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const response = await fetch(`api/${topic}?${query}`).catch(() => {
    throw new Error("the debugger does not answer; has its command ended?");
  });
  if (response.status === OTHER_SESSION) {
    location.reload();
    await new Promise(() => {});
  }
  if (!response.ok) throw new Error((await response.text()).trim() || response.statusText, { cause: response.status });
  return response;
}

/**
 * @template {keyof Answers} Topic
 * @param {Topic} topic
 * @param {Question} question
 * @returns {Promise<Answers[Topic]>}
 */
export async function ask(topic, question = {}) {
  return (await request(topic, question)).json();
}

/**
 * @param {Question} question
 * @returns {Promise<View>}
 */
export async function askView(question) {
  const buffer = await (await request("view", question)).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const about = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const scene = readScene(buffer, 4 + length);
  return { ...about, scene, flags: new Uint8Array(buffer, buffer.byteLength - scene.objects.length) };
}

export const program = await ask("program");
session = program.session;
