import { seededRandom } from '../../support/random.ts';
import { bash, Conversation, failing, image, numbered, read, text, thinking, write } from './conversation.ts';

const FILES = ['a.js', './a.js', '/srv/shop/b.js', 'src/../b.js', 'c.js', '/srv/other/d.js', '../notes.md'];
const ODD_LINES = ['', '{"type":"progress","uu', 'null', '{"type":"new-kind", "n":12345678901234567890,"2":1e400}'];

/** A sound conversation with something in it for every operation, in old and new forms. */
export function generate(seed, turns = 6) {
  const random = seededRandom(seed);
  const chat = new Conversation();
  for (let turn = 0; turn < turns; turn++) {
    if (random.chance(0.5)) chat.snapshot();
    const before = chat.tip;
    addTurn(chat, random, turn);
    if (before && turn < turns - 1 && random.chance(0.15)) chat.tip = before;
    else if (random.chance(0.1)) chat.compact([chat.tip]);
  }
  if (random.chance(0.3)) chat.progress();
  return chat;
}

function addTurn(chat, random, turn) {
  const words = `Prompt ${turn} 日本語 "type":"progress"`;
  chat.prompt(random.chance(0.2) ? [image(), text(words)] : words);
  for (let steps = random.int(0, 6); steps > 0; steps--) {
    addCalls(chat, random);
    if (random.chance(0.1))
      chat.entry('attachment', { attachment: { type: 'queued_command', prompt: `Also ${turn}` } });
    if (random.chance(0.1)) chat.raw(random.pick(ODD_LINES));
    if (random.chance(0.1)) chat.aside(someTool(random));
  }
  if (random.chance(0.9)) chat.reply([...someLead(random), text(`Done.\n${'─'.repeat(30)}\nAll good.`)]);
}

function addCalls(chat, random) {
  const tools = Array.from({ length: random.pick([1, 1, 2, 3, 5]) }, () => someTool(random));
  const lead = someLead(random);
  if (random.chance(0.3)) return chat.batch(tools, lead);
  const order = tools.map((_, index) => ({ index, key: random.next() })).sort((left, right) => left.key - right.key);
  const beforeResult = () => random.chance(0.3) && chat.progress();
  return chat.parallel(tools, { lead, order: order.map(({ index }) => index), beforeResult });
}

function someLead(random) {
  return random.pick([
    [],
    [],
    [thinking('Hmm.')],
    [text(`Plan\n${'='.repeat(50)}`)],
    [thinking('So.'), text('Looking.')],
  ]);
}

function someTool(random) {
  const file = random.pick(FILES);
  const tool = random.pick([
    read(file),
    read(file),
    read(file, { offset: random.int(1, 3) * 10, limit: 20 }),
    read('shot.jpg', { output: [image()] }),
    write(file),
    bash('npm test'),
    bash('npm test', numbered(150)),
    bash('ls /srv/other', [text(numbered(120)), text('é'.repeat(3000))]),
  ]);
  return random.chance(0.2) ? failing(tool) : tool;
}
