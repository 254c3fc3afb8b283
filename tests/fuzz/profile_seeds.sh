#!/bin/bash
# A merged profile with threads, regions, blocked time, timelines and symbols.
cp "$(dirname "$0")/../fixtures/version1.hotline" .
