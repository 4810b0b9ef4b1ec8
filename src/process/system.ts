import { procTable } from './proc.ts';
import { psTable } from './ps.ts';

export const processes = process.platform === 'linux' ? procTable : psTable;
