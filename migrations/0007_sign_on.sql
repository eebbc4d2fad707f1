CREATE TABLE oidc_providers (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    settings jsonb NOT NULL,
    client_secret text NOT NULL,
    -- The discovery document as it was when an admin saved. Only its addresses are ever called.
    metadata jsonb NOT NULL
);

CREATE TABLE lti_platforms (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    settings jsonb NOT NULL
);
CREATE UNIQUE INDEX ON lti_platforms ((settings ->> 'issuer'), (settings ->> 'client_id'));

-- Signs our requests for rosters. PKCS #1.
CREATE TABLE lti_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    private_key bytea NOT NULL
);

CREATE TABLE lti_teachers (
    platform_id uuid REFERENCES lti_platforms ON DELETE CASCADE,
    subject text,
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (platform_id, subject)
);
CREATE INDEX ON lti_teachers (account_id);

CREATE TABLE lti_courses (
    class_id uuid PRIMARY KEY REFERENCES classes ON DELETE CASCADE,
    platform_id uuid NOT NULL REFERENCES lti_platforms ON DELETE CASCADE,
    deployment text NOT NULL,
    context text NOT NULL,
    roster_url text,
    synced_at timestamptz,
    sync_fault text,
    UNIQUE (platform_id, deployment, context)
);

-- A launch works once, on whichever server. A row goes when its token has expired.
CREATE TABLE lti_used_nonces (
    nonce text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON lti_used_nonces (expires_at);
