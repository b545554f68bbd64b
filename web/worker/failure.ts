/** An error as it crosses from a worker. Cloning an `Error` would drop its code and offset. */
export interface Failure {
  readonly message: string;
  readonly code?: string;
  readonly offset?: number;
}

export function failureOf(error: unknown): Failure {
  const { message = String(error), code, offset } = Object(error) as Partial<Failure>;
  return { message, code, offset };
}
