// What `panelog mcp` loads. No other command pays for the SDK.
export { serveMcp } from '../../mcp/server.ts';
