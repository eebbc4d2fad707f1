-- Totals of check-ins wait for a group of answers. Teachers have seen these counted, so they wait for none.
ALTER TABLE check_ins ADD shown boolean NOT NULL DEFAULT true;
ALTER TABLE check_ins ALTER shown SET DEFAULT false;
