// Undo bootstrapping. MEANS edges from a corpus or a user stay.
MATCH (:KgSense)<-[means:MEANS {origin: 'bootstrap'}]-()
CALL (means) { DELETE means } IN TRANSACTIONS OF 20000 ROWS
