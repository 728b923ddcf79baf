// Pages that play on a cluster, with the client in the page and with a native one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { figure, GREEN, join, RED, RINK, reach, statusOf, steer, UPGRADE } from "./game.js";
import { build, Process, root, scratch, until } from "./harness.js";

const world = build(RINK, "--web");
const natsServer = execFileSync(joinPath(root, "samples/cluster/install-nats"), { encoding: "utf8" }).trim();

test("pages follow their region from node to node, and outlast the node that they came from", async (t) => {
  const nats = new Process(t, natsServer, ["-js", "-sd", scratch(t), "-a", "127.0.0.1", "-p", "-1"]);
  const cluster = ["--cluster", `nats://${await nats.says(/client connections on (\S+)/)}`];
  const start = async (/** @type {string} */ name) => {
    const usual = ["--web", "--listen", ":0", "--metrics", "off", "--policy", "explicit", "--history", "100000"];
    const node = new Process(t, world, ["node", ...cluster, "--name", name, "--grace", "90", ...usual]);
    return { node, address: await node.says(/^listening (\S+)\n/m), url: await node.says(/url="(\S+)"/) };
  };
  const move = async (/** @type {string} */ name) =>
    assert.equal(await new Process(t, world, ["cluster", "move", "main", name, ...cluster]).ended, 0);
  const [a, b] = [await start("a"), await start("b")];
  await move("b");

  // Both come in by the node that has to send them on.
  const ann = await join(t, a.url);
  const bob = await join(t, await new Process(t, world, ["play", a.address, "--no-open"]).url());
  await steer([ann, bob], "ArrowRight", RED, 95, 10);
  await move("a");
  await until("both sessions to go on", () => a.node.stderr.match(/resumed/g)?.length === 2);
  await steer([bob, ann], "ArrowRight", GREEN, 95, 20);

  a.node.child.kill("SIGKILL");
  await reach(ann, "reconnecting");
  for (const page of [ann, bob]) await reach(page, "playing");
  await steer([ann, bob], "ArrowLeft", RED, 5, 10);
  await steer([bob, ann], "ArrowLeft", GREEN, 5, 20);
  assert.deepEqual([await figure(ann, "desyncs"), await figure(bob, "desyncs")], [0, 0]);
  assert.deepEqual((a.node.stdout + b.node.stdout).match(/joins|leaves/g), ["joins", "joins"]);

  const foreign = { ...UPGRADE, origin: "https://game.example" };
  assert.equal(await statusOf(b.url, foreign), 403);
  assert.equal(await statusOf(`${b.url}?pass=0`, foreign), 403);
  await b.node.stop();
});
