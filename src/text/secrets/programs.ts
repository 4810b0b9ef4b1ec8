import { UPPER_NAME } from './values.ts';

/** Where a program takes a secret among its arguments. Every field is a pattern. */
export interface SecretArguments {
  program: string;
  /** Options whose value is a secret, attached or in the next word. */
  options?: string;
  /** The same, but the next word is something else. */
  attached?: string;
  /** Options whose value is a user, a separator and a secret. */
  pairs?: { options: string; separator: string };
  /** The words that the secret follows. */
  after?: string;
}

const ARGUMENT = String.raw`[^\s-]\S{0,255}`;

export const SECRET_ARGUMENTS: SecretArguments[] = [
  { program: 'mysql[a-z_]{0,16}|mariadb[a-z-]{0,16}', attached: '-p(?!rint|rune|erm\\b|ath\\b)' },
  { program: 'mysqladmin|mariadb-admin|nmcli', after: 'password|wifi-sec\\.psk' },
  { program: 'mongo(?:sh|dump|restore|export|import|stat|top)?|cqlsh|ldapvi', options: '-p' },
  { program: 'redis-cli|valkey-cli|redis-benchmark', options: '-a', after: `(?:AUTH|auth)(?: ${ARGUMENT}(?= \\S))?` },
  { program: 'sqlcmd|bcp|osql|isql|mosquitto_(?:pub|sub)|ipmitool|zip|unzip', options: '-P' },
  { program: 'curl', pairs: { options: '-[a-zA-Z]{0,6}[uU]|--user|--proxy-user', separator: ':' } },
  { program: 'curl', options: '--oauth2-bearer' },
  { program: 'https?|xh', pairs: { options: '-a|--auth', separator: ':' } },
  { program: 'lftp', pairs: { options: '-u', separator: ',' } },
  { program: 'smbclient|smbmap|rpcclient', pairs: { options: '-U|--user', separator: '%' } },
  // Only its own options: the command that it runs may have a port.
  { program: 'sshpass', options: '(?<=sshpass["\',\\s\\\\]{1,32}(?:-v +|-P ?\\S{1,32} +){0,2})-v?p' },
  {
    program: '(?:docker|podman|buildah|skopeo|nerdctl|oras|az|oc|cf|registry) login|twine|useradd|usermod',
    options: '-p',
  },
  { program: 'ldap(?:search|add|modify|delete|passwd|whoami)|security (?:add|set)-[a-z-]{1,24}', options: '-w' },
  { program: 'security (?:unlock|create)-keychain', options: '-p' },
  { program: '7z[arz]?|rar|unrar', attached: '-h?p' },
  { program: 'xfreerdp3?', attached: '/p:' },
  { program: 'openssl', attached: 'pass:', options: '-[kK](?= )' },
  { program: 'ssh-keygen', options: '-[NP]' },
  { program: 'gh secret set', options: '-b|--body' },
  { program: 'htpasswd', after: `-[a-zA-Z]{0,4}b[a-zA-Z]{0,4}(?: \\S{1,256}){0,4} ${ARGUMENT}(?= [^\\s>])` },
  { program: 'rabbitmqctl', after: `(?:add_user|change_password|authenticate_user) ${ARGUMENT}` },
  { program: 'wpa_passphrase', after: `wpa_passphrase (?:"[^"]{1,64}"|'[^']{1,64}'|${ARGUMENT})` },
  { program: 'ngrok', after: '(?:add-)?authtoken' },
  // fish, csh and tmux assign without a sign.
  {
    program: 'set (?:-[a-zA-Z]{0,3}[xgU][a-zA-Z]{0,3}|--export)|setenv|set-environment',
    after: `\\w{0,64}${UPPER_NAME}(?! \\()`,
  },
  { program: 'vault', after: 'vault (?:login|operator unseal)' },
  {
    program: '(?:config|configure) set|git config',
    after: '\\S{0,128}(?:[tT]oken|[pP]assword|secret|(?:access|api)[_-]?key)',
  },
];
