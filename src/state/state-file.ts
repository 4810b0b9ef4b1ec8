import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import * as v from 'valibot';

type Stored<Value> =
  { status: 'ok'; value: Value } | { status: 'missing' } | { status: 'corrupt' } | { status: 'newer' };

/** A private JSON file of the form `{v, ...value}`, replaced atomically. */
export class StateFile<Value extends object> {
  constructor(
    readonly path: string,
    private readonly version: number,
    private readonly schema: v.GenericSchema<unknown, Value>,
  ) {}

  async inspect(): Promise<Stored<Value>> {
    try {
      const json = JSON.parse(new TextDecoder().decode(await readFile(this.path)));
      if (json.v > this.version) return { status: 'newer' };
      return json.v === this.version ? { status: 'ok', value: v.parse(this.schema, json) } : { status: 'corrupt' };
    } catch (error) {
      return { status: (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'missing' : 'corrupt' };
    }
  }

  async read(): Promise<Value | null> {
    const stored = await this.inspect();
    return stored.status === 'ok' ? stored.value : null;
  }

  async write(value: Value): Promise<void> {
    await makePrivateFolder(dirname(this.path));
    await writeFile(this.path, `${JSON.stringify({ v: this.version, ...value })}\n`, { mode: 0o600, timeout: 500 });
  }
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}
