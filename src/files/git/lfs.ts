// Reads the Git LFS objects that are on this machine already. Nothing is ever fetched.
import { Disk } from "../disk.js";
import type { Git } from "./git.js";

export class LfsStore {
  private objects: Disk | undefined;

  constructor(private readonly git: Git) {}

  /** Returns an object's content, or undefined if Git LFS has not fetched it. */
  read(oid: string): Uint8Array | undefined {
    this.objects ??= new Disk(this.git.lfsObjects());
    return this.objects.read(`${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`)?.bytes;
  }
}
