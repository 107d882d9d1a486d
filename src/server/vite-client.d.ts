// Declares the module that the Vite plugin generates for a game. It is published as `gamebake/vite/client`.
declare module "virtual:gamebake" {
  /** The URL of the build, which in SSR is a `file:` URL. Pass it to `load` or `loadContent`. */
  export const contentUrl: string;

  /** Opens the live link in development. In a production build it returns `undefined`, and bundles none of the link. */
  export function connect(
    content: Parameters<typeof import("gamebake/live").connect>[0],
    options?: import("gamebake/live").LinkOptions,
  ): Promise<import("gamebake/live").Link | undefined>;
}
