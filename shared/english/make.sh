#!/bin/sh
# Makes words.txt.gz from Debian's scowl package (2020.12.07), recent.txt and everyday.txt. SCOWL's notice is in NOTICE.
#
# Each line is a word in lower case and three of SCOWL's sizes: that of the smallest list that has it as a British word,
# as an American word, and as a name or an abbreviation in capitals. 0 means none. The lines are sorted by their bytes.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "${1:-/usr/share/dict/scowl}"

LC_ALL=C awk '
	function lower(sizes, word, size) { if (!(word in sizes) || size < sizes[word]) sizes[word] = size }
	FNR == 1 {
		split(FILENAME, part, /[-.]/)
		list = part[1]; size = substr(FILENAME, length(FILENAME) - 1) + 0
		# A second spelling is accepted, but ranks as a less common word.
		if (list ~ /variant|_z/ && size < 55) size = 55
		isBritish = list ~ /^(english|special|british)/
		isAmerican = list ~ /^(english|special|american|variant_1)/
	}
	FILENAME ~ /(recent|everyday).txt$/ {
		size = FILENAME ~ /everyday.txt$/ ? 20 : 50
		if (!/^#/) for (i = 1; i <= NF; i++) { all[$i]; lower(british, $i, size); lower(american, $i, size) }
		next
	}
	size > 80 || /\047s$/ { next }
	{
		word = $0
		gsub(/á|à|â|ä|å|Å/, "a", word); gsub(/é|è|ê|ë/, "e", word); gsub(/í|î|ï/, "i", word)
		gsub(/ó|ô|ö|ø|Ö/, "o", word); gsub(/ú|ù|û|ü|Ü/, "u", word); gsub(/ç/, "c", word); gsub(/ñ/, "n", word)
		if (word !~ /^[A-Za-z\047]+$/) next
		key = tolower(word); all[key]
		if (key != word) { lower(name, key, size); next }
		if (isBritish) lower(british, key, size)
		if (isAmerican) lower(american, key, size)
	}
	END { for (key in all) print key, british[key] + 0, american[key] + 0, name[key] + 0 }
' english-* american-* british-* british_z-* british_variant_* variant_1-* special-* "$here/recent.txt" "$here/everyday.txt" |
	LC_ALL=C sort | gzip -9n >"$here/words.txt.gz"
