// Package ingest names, versions and stores reports, from profiles and from exports alike.
package ingest
