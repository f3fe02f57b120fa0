import { fieldsOf, pairsOf } from '../../resp/replies.js';
import { textOf } from '../../text/bytes.js';

/** The commands that the server declares, from COMMAND DOCS. Each has a `name`, `summary`, `group`, `syntax` and `keywords`. */
export class Catalog {
  commands;

  constructor(docs) {
    this.commands = pairsOf(docs)
      .flatMap(commandsOf)
      .sort((one, other) => one.name.localeCompare(other.name));
  }

  /** Returns the command that a line begins with, or undefined. */
  commandOf(line) {
    const [first, second] = line.trim().toUpperCase().split(/\s+/);
    return [`${first} ${second}`, first]
      .map((name) => this.commands.find((command) => command.name === name))
      .find(Boolean);
  }

  /** Returns the ways to complete the line's last word. Each has the new `line`, a `label`, and a `command` if it names one. */
  complete(line) {
    const typed = line.trimStart().toUpperCase().replace(/\s+/g, ' ');
    if (typed === '') {
      return [];
    }
    const names = this.commands.filter(({ name }) => name.startsWith(typed));
    if (names.length > 0) {
      return names.map((command) => ({ line: `${command.name} `, label: command.name, command }));
    }
    const [word] = /\S*$/.exec(line);
    const keywords = word === '' ? [] : (this.commandOf(line)?.keywords ?? []);
    return keywords
      .filter((keyword) => keyword.startsWith(word.toUpperCase()))
      .map((keyword) => ({ line: `${line.slice(0, -word.length)}${keyword} `, label: keyword }));
  }
}

function commandsOf([name, description]) {
  const { summary, group, subcommands, arguments: parameters = [] } = fieldsOf(description);
  if (subcommands) {
    return pairsOf(subcommands).flatMap(commandsOf);
  }
  return {
    name: textOf(name).toUpperCase().replace('|', ' '),
    summary: textOf(summary),
    group: textOf(group),
    syntax: parameters.map(syntaxOf).join(' '),
    keywords: [...new Set(parameters.flatMap(keywordsOf))],
  };
}

function syntaxOf(parameter) {
  const { name, type, token, flags = [], arguments: parts = [] } = fieldsOf(parameter);
  const isOptional = flags.includes('optional');
  const isRepeated = flags.includes('multiple');
  const kind = textOf(type);
  let text =
    { oneof: parts.map(syntaxOf).join(' | '), block: parts.map(syntaxOf).join(' '), 'pure-token': '' }[kind] ??
    textOf(name);
  if (parts.length > 1 && (isRepeated || (kind === 'oneof' && (token || !isOptional)))) {
    text = `<${text}>`;
  }
  text = `${textOf(token)} ${text}`.trim();
  if (isRepeated) {
    text = flags.includes('multiple_token') ? `<${text}>...` : `${text}...`;
  }
  return isOptional ? `[${text}]` : text;
}

function keywordsOf(parameter) {
  const { token, arguments: parts = [] } = fieldsOf(parameter);
  return [...(token ? [textOf(token).toUpperCase()] : []), ...parts.flatMap(keywordsOf)];
}
