package gate

import (
	"tidegate/shared/check"
	"tidegate/shared/config"
	"tidegate/shared/engine/contract"
	"tidegate/shared/store/table"
)

// ForSilvertext returns Silvertext's gate. reserves says whether scan work must leave room for uploads.
func ForSilvertext(t table.Table, c config.Silvertext, reserves bool) *Gate {
	return &Gate{
		Table: t, Vendor: check.Silvertext, Limits: c.Limits.Limits, Settings: c.Vendor,
		Starts: c.Limits.Starts, Daily: c.DailyBudget, Monthly: c.MonthlyBudget,
		Reserves: reserves, UploadReserve: c.UploadReserve,
		Wire: c.Wire(), Setup: contract.Fingerprint(c),
	}
}

// ForSilktide returns Silktide's gate.
func ForSilktide(t table.Table, c config.Silktide) *Gate {
	return &Gate{
		Table: t, Vendor: check.Silktide, Limits: c.Limits, Settings: c.Vendor,
		Wire: c.Wire(), Setup: contract.Fingerprint(c),
	}
}
