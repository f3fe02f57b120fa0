import { bytesOf, concat } from '../text/bytes.js';
import { ReplyError, ReplyParser } from './parser.js';

/** The server takes frames of up to twice this size. */
const FRAME_SIZE = 64 << 10;

/** The server cannot be reached, or has closed the connection. */
export class ConnectionError extends Error {}

/** Encodes a request. An argument is a Uint8Array, or anything else as its text in UTF-8. */
export function encode(request) {
  const parts = [bytesOf(`*${request.length}\r\n`)];
  for (const argument of request) {
    if (argument.fullLength) {
      throw new Error('This is too large for the console, which holds only its beginning.');
    }
    const bytes = bytesOf(argument);
    parts.push(bytesOf(`$${bytes.length}\r\n`), bytes, bytesOf('\r\n'));
  }
  return concat(parts);
}

/** One WebSocket, which is one ordinary client of the server. */
export class Connection {
  /** Gets each reply that no call waits for. */
  onMessage = () => {};
  onClose = () => {};

  #socket;
  #waiting = [];

  static open() {
    const url = new URL('resp', document.baseURI);
    url.protocol = url.protocol.replace('http', 'ws');
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(url);
      socket.onopen = () => resolve(new Connection(socket));
      socket.onclose = () => reject(new ConnectionError('The server cannot be reached.'));
    });
  }

  constructor(socket) {
    const parser = new ReplyParser((reply) => (this.#waiting.shift()?.resolve ?? this.onMessage)(reply));
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = (event) => parser.feed(new Uint8Array(event.data));
    socket.onclose = () => {
      const error = new ConnectionError('The connection to the server was lost.');
      this.#waiting.splice(0).forEach((call) => call.reject(error));
      this.onClose();
    };
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** Sends requests without waiting for their replies. */
  send(requests) {
    if (!this.isOpen) {
      throw new ConnectionError('The connection to the server was lost.');
    }
    const bytes = concat(requests.map(encode));
    for (let start = 0; start < bytes.length; start += FRAME_SIZE) {
      this.#socket.send(bytes.subarray(start, start + FRAME_SIZE));
    }
  }

  /** Returns a reply for each request. An error reply is returned like any other. */
  async pipeline(requests) {
    this.send(requests);
    return Promise.all(requests.map(() => new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }))));
  }

  /** Returns the reply, or throws it if it is an error. */
  async call(...request) {
    const [reply] = await this.pipeline([request]);
    if (reply instanceof ReplyError) {
      throw reply;
    }
    return reply;
  }

  close() {
    this.#socket.close();
  }
}
