/** Whether what is shown is current. `stale` means that the daemon answers but tmux does not. */
export type Liveness = 'connecting' | 'live' | 'stale' | 'offline' | 'unpaired';
