declare module "virtual:gamebake" {
  /** Where the build is served: give it to `load` or `loadContent`. */
  export const contentUrl: string;

  /** Opens the live link in development. In a production build it gives `undefined`, and weighs nothing. */
  export function connect(
    content: Parameters<typeof import("gamebake/live").connect>[0],
    options?: import("gamebake/live").LinkOptions,
  ): Promise<import("gamebake/live").Link | undefined>;
}
