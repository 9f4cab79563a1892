CREATE TABLE released.claims (
    project text NOT NULL,
    id text NOT NULL,
    token bigint NOT NULL,
    kind text NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    type text NOT NULL,
    owner text NOT NULL,
    created_at double precision NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    ttl double precision NOT NULL,
    leased_until double precision NOT NULL,
    expires_at double precision NOT NULL,
    machine text NOT NULL,
    fingerprint text NOT NULL,
    work_tree text NOT NULL,
    enclosing text NOT NULL,
    expected text NOT NULL,
    agents text NOT NULL
);
CREATE TABLE released.events (
    project text NOT NULL,
    sequence bigint NOT NULL,
    at double precision NOT NULL,
    action text NOT NULL,
    owner text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL,
    resources text NOT NULL
);
CREATE TABLE released.metes_format (
    version integer
);
CREATE TABLE released.proposal_claims (
    project text NOT NULL,
    proposal_id text NOT NULL,
    claim_id text NOT NULL,
    token bigint NOT NULL,
    kept_until double precision NOT NULL
);
CREATE TABLE released.proposal_paths (
    project text NOT NULL,
    proposal_id text NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE released.proposals (
    project text NOT NULL,
    id text NOT NULL,
    owner text NOT NULL,
    status text NOT NULL,
    summary text NOT NULL,
    reason text NOT NULL,
    resources text NOT NULL,
    patch bytea NOT NULL,
    plan text NOT NULL,
    created_at double precision NOT NULL,
    updated_at double precision NOT NULL
);
CREATE TABLE released.ties (
    project text NOT NULL,
    owner text NOT NULL,
    agent text NOT NULL,
    parent text NOT NULL,
    at double precision NOT NULL,
    requested text NOT NULL
);
INSERT INTO released.claims VALUES ('name:shop', 'c-da2b3a169005', 2, 'directory', 'notes', '', 'read', 'bob', 1798189272.459283, 'active', '', 604800, 1798794072.459283, 1798794072.459283, 'vm', '', '/tmp/tmphbk944au', '[]', '[]', '[]');
INSERT INTO released.claims VALUES ('name:shop', 'c-9424c7448ba3', 4, 'symbol', 'cart.py', 'add', 'write', 'eve', 1798189272.974153, 'revoked', 'stuck', 900, 1798190172.974153, 1798189273.122444, 'vm', '5342dd6764e9ce83977b7fe77f1135c99e821e28f3d470df99c67b7c24009e50:23', '/tmp/tmphbk944au', '[]', '[]', '[]');
INSERT INTO released.claims VALUES ('name:shop', 'c-139bfd4f4646', 1, 'symbol', 'cart.py', 'total', 'write', 'ada', 1798189272.210309, 'active', '漢字', 604800, 1798794075.115272, 1798794075.115272, 'vm', 'fe203efbf64b99a42ecb772e78423aa52f9d8bbbb71ee81d84b598b270036e44:28', '/tmp/tmphbk944au', '[]', '["f5c137bbee5b9ff73d24fddb1b27fdf26acdf93da54b0e5cb93bf758d3694320:28", "195092fc26ff00642b848cfe025058a330b855674cf040d7e2957520c90b2832:28"]', '[]');
INSERT INTO released.claims VALUES ('name:shop', 'c-6564186ce275', 6, 'symbol', 'cart.py', 'add', 'exclusive', 'dan', 1798189273.294272, 'released', '', 900, 1798190174.571003, 1798189275.509004, 'vm', 'e90811d9adc8ec2bffa1c22b0eeddb287444173622754d9e247be71097a30631:27', '/tmp/tmphbk944au', '[]', '[]', '[]');
INSERT INTO released.claims VALUES ('name:shop', 'c-2539c5aee6aa', 3, 'file', 'new.py', '', 'review', 'bob', 1798189272.773057, 'expired', '', 0.001, 1798189272.774057, 1798189272.774057, 'vm', '', '/tmp/tmphbk944au', '[]', '[]', '[]');
INSERT INTO released.events VALUES ('name:shop', 1, 1798189272.210309, 'claim_granted', 'ada', 'c-139bfd4f4646', 'write: 漢字', '[["symbol", "cart.py#total"]]');
INSERT INTO released.events VALUES ('name:shop', 2, 1798189272.459283, 'claim_granted', 'bob', 'c-da2b3a169005', 'read', '[["directory", "notes"]]');
INSERT INTO released.events VALUES ('name:shop', 3, 1798189272.773057, 'claim_granted', 'bob', 'c-2539c5aee6aa', 'review', '[["file", "new.py"]]');
INSERT INTO released.events VALUES ('name:shop', 4, 1798189272.974153, 'claim_granted', 'eve', 'c-9424c7448ba3', 'write', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 5, 1798189273.122444, 'claim_revoked', 'eve', 'c-9424c7448ba3', 'stuck', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 6, 1798189273.294272, 'claim_granted', 'dan', 'c-6564186ce275', 'exclusive', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 7, 1798189273.831095, 'claim_edited', 'dan', 'c-6564186ce275', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 8, 1798189273.831095, 'proposal_made', 'dan', 'p-4efdf3ab5c89', 'Make it 2', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 9, 1798189274.154404, 'proposal_rejected', 'dan', 'p-4efdf3ab5c89', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 10, 1798189274.382168, 'claim_edited', 'dan', 'c-6564186ce275', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 11, 1798189274.382168, 'proposal_made', 'dan', 'p-a8e1f0965886', 'Make it 3', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 12, 1798189274.446954, 'proposal_withdrawn', 'dan', 'p-a8e1f0965886', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 13, 1798189274.539408, 'claim_edited', 'dan', 'c-6564186ce275', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 14, 1798189274.539408, 'proposal_made', 'dan', 'p-e66188e4c551', 'Make it 1 + 0', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 15, 1798189274.571003, 'claim_edited', 'dan', 'c-6564186ce275', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 16, 1798189274.571003, 'proposal_accepted', 'dan', 'p-e66188e4c551', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 17, 1798189274.726176, 'claim_edited', 'ada', 'c-139bfd4f4646', '', '[["symbol", "cart.py#total"]]');
INSERT INTO released.events VALUES ('name:shop', 18, 1798189274.726176, 'proposal_made', 'ada', 'p-35ecace24c54', 'Make it ü', '[["symbol", "cart.py#total"]]');
INSERT INTO released.events VALUES ('name:shop', 19, 1798189274.751631, 'proposal_reviewed', 'ada', 'p-35ecace24c54', '', '[["symbol", "cart.py#total"]]');
INSERT INTO released.events VALUES ('name:shop', 20, 1798189275.115272, 'claim_edited', 'ada', 'c-139bfd4f4646', '', '[["symbol", "cart.py#total"]]');
INSERT INTO released.events VALUES ('name:shop', 21, 1798189275.115272, 'proposal_made', 'ada', 'p-93bd5959285a', 'Make it ñ', '[["symbol", "cart.py#total"]]');
INSERT INTO released.events VALUES ('name:shop', 22, 1798189275.509004, 'claim_released', 'dan', 'c-6564186ce275', '', '[["symbol", "cart.py#add"]]');
INSERT INTO released.events VALUES ('name:shop', 23, 1798189275.749909, 'claim_refused', 'eve', '', 'ada holds symbol:cart.py#total (漢字): write claim c-139bfd4f4646, until 2027-01-01T09:01:15.115Z', '[["file", "cart.py"]]');
INSERT INTO released.events VALUES ('name:shop', 24, 1798189275.932318, 'claim_expired', 'bob', 'c-2539c5aee6aa', '', '[["file", "new.py"]]');
INSERT INTO released.metes_format VALUES (1);
INSERT INTO released.proposal_claims VALUES ('name:shop', 'p-4efdf3ab5c89', 'c-6564186ce275', 6, 0);
INSERT INTO released.proposal_claims VALUES ('name:shop', 'p-a8e1f0965886', 'c-6564186ce275', 6, 0);
INSERT INTO released.proposal_claims VALUES ('name:shop', 'p-e66188e4c551', 'c-6564186ce275', 6, 0);
INSERT INTO released.proposal_claims VALUES ('name:shop', 'p-35ecace24c54', 'c-139bfd4f4646', 1, 1798275674.726176);
INSERT INTO released.proposal_claims VALUES ('name:shop', 'p-93bd5959285a', 'c-139bfd4f4646', 1, 1798275675.115272);
INSERT INTO released.proposal_paths VALUES ('name:shop', 'p-4efdf3ab5c89', 'cart.py');
INSERT INTO released.proposal_paths VALUES ('name:shop', 'p-a8e1f0965886', 'cart.py');
INSERT INTO released.proposal_paths VALUES ('name:shop', 'p-e66188e4c551', 'cart.py');
INSERT INTO released.proposal_paths VALUES ('name:shop', 'p-35ecace24c54', 'cart.py');
INSERT INTO released.proposal_paths VALUES ('name:shop', 'p-93bd5959285a', 'cart.py');
INSERT INTO released.proposals VALUES ('name:shop', 'p-4efdf3ab5c89', 'dan', 'rejected', 'Make it 2', '', '[["cart.py", "add", []]]', '\x64696666202d2d67697420612f636172742e707920622f636172742e70790a696e64657820636639303636382e2e30323637653032203130303634340a2d2d2d20612f636172742e70790a2b2b2b20622f636172742e70790a4040202d312c35202b312c352040400a206465662061646428293a0a2d2020202072657475726e20310a2b2020202072657475726e20320a200a200a2064656620746f74616c28293a0a', '', 1798189273.831095, 1798189274.154404);
INSERT INTO released.proposals VALUES ('name:shop', 'p-a8e1f0965886', 'dan', 'withdrawn', 'Make it 3', '', '[["cart.py", "add", []]]', '\x64696666202d2d67697420612f636172742e707920622f636172742e70790a696e64657820636639303636382e2e39363466383136203130303634340a2d2d2d20612f636172742e70790a2b2b2b20622f636172742e70790a4040202d312c35202b312c352040400a206465662061646428293a0a2d2020202072657475726e20310a2b2020202072657475726e20330a200a200a2064656620746f74616c28293a0a', '', 1798189274.382168, 1798189274.446954);
INSERT INTO released.proposals VALUES ('name:shop', 'p-e66188e4c551', 'dan', 'accepted', 'Make it 1 + 0', '', '[["cart.py", "add", []]]', '\x64696666202d2d67697420612f636172742e707920622f636172742e70790a696e64657820636639303636382e2e36623139653666203130303634340a2d2d2d20612f636172742e70790a2b2b2b20622f636172742e70790a4040202d312c35202b312c352040400a206465662061646428293a0a2d2020202072657475726e20310a2b2020202072657475726e2031202b20300a200a200a2064656620746f74616c28293a0a', '', 1798189274.539408, 1798189274.571003);
INSERT INTO released.proposals VALUES ('name:shop', 'p-35ecace24c54', 'ada', 'in_review', 'Make it ü', '', '[["cart.py", "total", []]]', '\x64696666202d2d67697420612f636172742e707920622f636172742e70790a696e64657820366231396536662e2e66323536373937203130303634340a2d2d2d20612f636172742e70790a2b2b2b20622f636172742e70790a4040202d332c34202b332c34204040206465662061646428293a0a200a200a2064656620746f74616c28293a0a2d2020202072657475726e2027c3a9270a2b2020202072657475726e2027c3bc270a', '[{"path": "cart.py", "before": "eAFLSU1TSExJ0dC04lIAgqLUktKiPAVDBW0FAy4urhSgbEl+SWIOmrz64ZXqXADYNRBE", "after": "eAFLSU1TSExJ0dC04lIAgqLUktKiPAVDBW0FAy4urhSgbEl+SWIOmrz64T3qXADYbhBX", "executable": null, "origin": "", "held": ["total"]}]', 1798189274.726176, 1798189274.751631);
INSERT INTO released.proposals VALUES ('name:shop', 'p-93bd5959285a', 'ada', 'pending', 'Make it ñ', '', '[["cart.py", "total", []]]', '\x64696666202d2d67697420612f636172742e707920622f636172742e70790a696e64657820366231396536662e2e34666364353734203130303634340a2d2d2d20612f636172742e70790a2b2b2b20622f636172742e70790a4040202d332c34202b332c34204040206465662061646428293a0a200a200a2064656620746f74616c28293a0a2d2020202072657475726e2027c3a9270a2b2020202072657475726e2027c3b1270a', '[{"path": "cart.py", "before": "eAFLSU1TSExJ0dC04lIAgqLUktKiPAVDBW0FAy4urhSgbEl+SWIOmrz64ZXqXADYNRBE", "after": "eAFLSU1TSExJ0dC04lIAgqLUktKiPAVDBW0FAy4urhSgbEl+SWIOmrz64Y3qXADYTRBM", "executable": null, "origin": "", "held": ["total"]}]', 1798189275.115272, 1798189275.115272);
ALTER TABLE ONLY released.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (project, id);
ALTER TABLE ONLY released.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (project, sequence);
ALTER TABLE ONLY released.proposal_claims
    ADD CONSTRAINT proposal_claims_pkey PRIMARY KEY (project, proposal_id, claim_id);
ALTER TABLE ONLY released.proposals
    ADD CONSTRAINT proposals_pkey PRIMARY KEY (project, id);
ALTER TABLE ONLY released.ties
    ADD CONSTRAINT ties_pkey PRIMARY KEY (project, owner, agent);
CREATE INDEX claims_by_expiry ON released.claims USING btree (project, expires_at) WHERE (status = ANY (ARRAY['active'::text, 'suspended'::text]));
CREATE INDEX claims_by_owner ON released.claims USING btree (project, owner) WHERE (status = ANY (ARRAY['active'::text, 'suspended'::text]));
CREATE INDEX claims_by_path ON released.claims USING btree (project, path) WHERE (status = ANY (ARRAY['active'::text, 'suspended'::text]));
CREATE INDEX proposal_claims_by_claim ON released.proposal_claims USING btree (project, claim_id);
CREATE INDEX proposal_paths_by_path ON released.proposal_paths USING btree (project, path);
CREATE INDEX proposals_by_status ON released.proposals USING btree (project, status, created_at);
