import type { Consent } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { paneName } from '../format/pane.ts';
import type { Host } from '../view.ts';
import { Menu } from '../widgets/menu.ts';

const CONSENTS: Record<Consent, string> = {
  input: 'Answer and type into this pane',
  probe: 'Reconstruct its history',
};

export function openConsent(host: Host, pane: Pane): void {
  host.perform('Reading the options', async () => {
    const given = await host.client.api.consent(pane.pane_id);
    const choices = (['input', 'probe'] as const).map((consent) => ({
      key: consent.charAt(0),
      label: `[${given[consent] ? 'x' : ' '}] ${CONSENTS[consent]}`,
      run: () => host.perform('Setting the option', () => setConsent(host, pane, consent, !given[consent])),
    }));
    const text = 'What the web page and scripts may do. Keys that you press in this popup need no consent.';
    host.openSheet(new Menu(host, { title: `Consent for ${paneName(pane)}`, text, choices }));
  });
}

async function setConsent(host: Host, pane: Pane, consent: Consent, isGiven: boolean): Promise<string> {
  await host.actions.setConsent(pane.pane_id, consent, isGiven);
  return `@panelog-allow-${consent} is ${isGiven ? 'on' : 'off'} for ${paneName(pane)}.`;
}
