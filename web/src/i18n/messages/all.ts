import type { Catalogue } from './catalogue';
import { deliveries } from './deliveries';
import { documents } from './documents';
import { forms } from './forms';
import { readings } from './readings';
import { requests } from './requests';

export const catalogue: Catalogue = {
  ...documents,
  ...readings,
  ...deliveries,
  ...forms,
  ...requests,
};
