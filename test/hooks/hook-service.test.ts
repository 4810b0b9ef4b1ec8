import { expect, onTestFinished, test } from 'vitest';
import { HookService } from '../../src/hooks/hook-service.ts';
import { sandbox } from '../support/sandbox.ts';

const sighting = (text, ts) => ({ source: 'transcript', id: text, ts, text });

function serviceIn(stateFolder, { isRecording = true, forgottenAt = null } = {}) {
  const service = new HookService({
    stateFolder,
    server: { pid: 1, startTime: 1 },
    catchUp: async () => {},
    recordsPrompts: () => isRecording,
    hiddenPanes: () => [],
    forgottenAt: () => forgottenAt,
    logError: expect.unreachable,
  });
  onTestFinished(() => service.stop());
  service.publishMutes();
  return service;
}

async function previewsAfter(service, sightings) {
  await service.notePrompts('%0', sightings);
  return (await (await service.historyOf('%0')).list()).map(({ preview }) => preview);
}

test('a prompt sent while recording was off is not read in from the transcript later', async () => {
  const { folder } = sandbox();
  const unrecorded = sighting('unrecorded', Date.now() - 1);
  expect(await previewsAfter(serviceIn(folder, { isRecording: false }), [unrecorded])).toEqual([]);

  const turnedOn = serviceIn(folder);
  const transcript = [unrecorded, sighting('recorded', Date.now())];
  expect(await previewsAfter(turnedOn, transcript)).toEqual(['recorded']);
  expect(await previewsAfter(serviceIn(folder), transcript)).toEqual(['recorded']);
});

test('a forgotten prompt does not come back, with or without a time', async () => {
  const service = serviceIn(sandbox().folder, { forgottenAt: 100 });
  const sightings = [sighting('undated', null), sighting('before', 99), sighting('after', 101)];
  expect(await previewsAfter(service, sightings)).toEqual(['after']);
});
