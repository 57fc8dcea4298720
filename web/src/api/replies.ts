import { json } from './http';
import type { Answered, Reaction } from './types';

/** What a message's link holds. The ticket stands in for a token. */
export interface ReplyLink {
  farm: string;
  ticket: string;
}

export function reply({ farm, ticket }: ReplyLink, reaction: Reaction): Promise<Answered> {
  const path = `/v1/farms/${encodeURIComponent(farm)}/replies/${encodeURIComponent(ticket)}`;
  return json(`${path}/${reaction}`, { method: 'POST', secret: '' });
}
